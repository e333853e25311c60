/* What a viewer asks of the simulation. Commands apply in order, between steps.
 * Only PARAM, MESSAGE, RELOAD and LOAD can change a run; the rest choose its pace and what is shown of it. */
#pragma once
#include "wire/packet.h"

#include <stdint.h>

typedef enum {
    COMMAND_SETTING, /* before OPEN: parameter `name` starts as `text` */
    COMMAND_OPEN,    /* the file `name` holds `text`; `whole` is the seed; numbers: whether a wrong setting is an
                        error, and whether `name` is a path, beside which the scene may read */
    COMMAND_RELOAD,  /* likewise, for the scene that is open */
    COMMAND_PARAM,   /* parameter `name` becomes `text` */
    COMMAND_MESSAGE, /* `text` is for the scene's interface, encoded by scripts/wire/codec.lua */
    COMMAND_PLAY,    /* numbers[0] is simulated seconds a second: 0 pauses, and infinity is as fast as possible;
                        it pauses when it comes to the step `whole` */
    COMMAND_STEP,
    COMMAND_VIEW,  /* numbers: left, top, right and bottom of what is in view, and pixels to a unit */
    COMMAND_SHOW,  /* `whole` is a set of Extra */
    COMMAND_READY, /* the sender has room for another frame */
    COMMAND_SEEK,  /* rewind, or go forward again, to the step `whole` */
    COMMAND_SAVE,  /* the sender's next frame is to carry a snapshot */
    COMMAND_LOAD,  /* the file `name` holds the snapshot `text`; numbers: whether the settings apply to it */
    COMMAND_QUIT,
} CommandKind;

/* What frames carry only on request, because it costs time. */
typedef enum { EXTRA_CELLS = 1, EXTRA_TRAILS = 2, EXTRA_HASH = 4 } Extra;

/* Who sent a command. A program that takes commands from others must set it, whatever their bytes say. */
typedef uint64_t Sender;
enum { SENDER_LOCAL }; /* the window of this program */

enum { COMMAND_NUMBERS = 5 };

typedef struct {
    CommandKind kind;
    int64_t whole;
    double numbers[COMMAND_NUMBERS];
    const char *name, *text; /* NULL counts as empty */
    size_t text_size;
    Sender sender;
} Command;

Status command_pack(const Command *command, Packet **packet);

/* The command's strings lie in the packet, and each is followed by a zero byte. */
Status command_unpack(const Packet *packet, Command *command);
