#include "wire/command.h"

#include <assert.h>
#include <string.h>

/* The name and the text follow it. */
typedef struct {
    uint32_t kind, name_size;
    Sender sender;
    int64_t whole;
    double numbers[COMMAND_NUMBERS];
} Heading;

_Static_assert(sizeof(Heading) == 24 + sizeof(double) * COMMAND_NUMBERS, "padding would put stray bytes on the wire");

Status command_pack(const Command *command, Packet **packet) {
    assert(command->kind <= COMMAND_QUIT && (command->text || command->text_size == 0));
    const char *name = command->name ? command->name : "";
    Heading heading = {command->kind, (uint32_t)strlen(name) + 1, command->sender, command->whole};
    memcpy(heading.numbers, command->numbers, sizeof heading.numbers);
    *packet = packet_new(sizeof heading + heading.name_size + command->text_size + 1);
    if (!*packet) return FAIL_NO_MEMORY();

    char *bytes = (*packet)->bytes, *text = bytes + sizeof heading + heading.name_size;
    memcpy(bytes, &heading, sizeof heading);
    memcpy(bytes + sizeof heading, name, heading.name_size);
    if (command->text) memcpy(text, command->text, command->text_size);
    text[command->text_size] = '\0';
    return STATUS_OK;
}

Status command_unpack(const Packet *packet, Command *command) {
    Heading heading = {0};
    if (packet->size > sizeof heading) memcpy(&heading, packet->bytes, sizeof heading);
    const char *name = packet->bytes + sizeof heading;
    if (heading.kind > COMMAND_QUIT || heading.name_size == 0 || heading.name_size >= packet->size - sizeof heading ||
        name[heading.name_size - 1] != '\0' || packet->bytes[packet->size - 1] != '\0')
        return FAIL(STATUS_ERROR, "a command to the simulation is damaged");
    *command = (Command){.kind = (CommandKind)heading.kind,
                         .sender = heading.sender,
                         .whole = heading.whole,
                         .name = name,
                         .text = name + heading.name_size,
                         .text_size = packet->size - sizeof heading - heading.name_size - 1};
    memcpy(command->numbers, heading.numbers, sizeof heading.numbers);
    return STATUS_OK;
}
