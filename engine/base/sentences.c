/* The catalogue: every sentence that has a code, for C and for the built-in scripts alike. See message.h.
 * Keep each one whole, so that it can be translated. A first sentence follows "file:line: " and starts in lower case;
 * one that is only ever added to another starts with a capital. Codes are for programs, and do not change. */
#include "base/message.h"

#include "base/memory.h"

#include <string.h>

/* xgettext finds these with --keyword=SENTENCE:1c,2. */
#define SENTENCE(code, english)                                                                                        \
    { code, english }

static const struct {
    const char *code, *english;
} SENTENCES[] = {
    SENTENCE("plain", "{words}"),
    SENTENCE("place/file", "{file}: {message}"),
    SENTENCE("place/line", "{file}:{line}: {message}"),
    SENTENCE("place/note", "note: {message}"),

    SENTENCE("hint/did-you-mean", "Did you mean '{name}'?"),
    SENTENCE("hint/choices", "Choose from: {names}."),
    SENTENCE("hint/some-choices", "Choose from: {names} and more."),
    SENTENCE("hint/check-spelling", "Check its spelling, or set it first."),
    SENTENCE("hint/methods", "A {kind} has: {names}."),
    SENTENCE("hint/lua-said", "(Lua: {words})"),
    SENTENCE("hint/raise-limit", "{flag} raises the limit."),
    SENTENCE("hint/stuck", "It was stuck in one slow call, such as a string pattern."),

    /* What was given in the place of something else. */
    SENTENCE("value/nothing", "nothing"),
    SENTENCE("value/nil", "nil"),
    SENTENCE("value/true", "true"),
    SENTENCE("value/false", "false"),
    SENTENCE("value/boolean", "true or false"),
    SENTENCE("value/number", "a number"),
    SENTENCE("value/string", "a string"),
    SENTENCE("value/quoted", "the string '{text}'"),
    SENTENCE("value/table", "a table"),
    SENTENCE("value/function", "a function"),
    SENTENCE("value/vector", "a vector"),
    SENTENCE("value/agent", "an agent"),
    SENTENCE("value/species", "a species"),
    SENTENCE("value/field", "a field"),
    SENTENCE("value/other", "a {type}"),
    SENTENCE("value/named", "'{name}'"),
    SENTENCE("value/unnamed", "a value here"),

    SENTENCE("limit/memory",
             "the scene needs more memory than the limit of {limit} MB. Does something grow without end?"),
    SENTENCE("limit/computer-memory", "not enough memory: the computer has no more to give, though the scene is within "
                                      "the limit of {limit} MB ({flag})."),
    SENTENCE("limit/agents", "there would be more agents than the limit of {limit}. Do they multiply without end?"),
    SENTENCE("limit/cells", "there is a limit of {limit} cells in all fields. Give it a larger cell."),
    SENTENCE("limit/field", "the field '{name}' is too large: it needs {cells} cells, and there is a limit of {limit}. "
                            "Give it a larger cell, or raise {flag}."),
    SENTENCE("limit/fields", "the field '{name}' is too large: it needs {cells} cells, and with the other fields that "
                             "passes the limit of {limit}. Give it a larger cell, or raise {flag}."),
    SENTENCE("limit/tiles", "the index 'tiles' would need {tiles} tiles of width {width} to cover this world, and "
                            "takes at most {limit}. Choose 'grid', which needs memory only where the agents are."),
    SENTENCE("limit/file", "the file is larger than the limit of {limit} MB."),
    SENTENCE("limit/nesting",
             "modules or coroutines are nested deeper than the limit of {limit}. Does one start itself?"),
    SENTENCE("limit/output",
             "the scene printed more at once than the output limit of {limit} MB. Is print in an endless loop?"),
    SENTENCE("limit/time",
             "the scene was still busy after the time limit of {limit} s. Is there a loop that never ends?"),
    SENTENCE("limit/stopped-here", "the scene was stopped here. Is there a loop that never ends?"),
    SENTENCE("limit/stopped", "the scene was stopped."),

    SENTENCE("file/unreadable", "cannot read this file: {cause}"),
    SENTENCE("file/missing", "there is no such file in the scene's folder."),
    SENTENCE("file/outside", "a scene may read only files in its own folder and below, and files named with --set."),
    SENTENCE("file/no-folder", "this scene has no folder to read from. Save it first, or name the file with --set."),
    SENTENCE("file/not-a-file", "this is a folder or a device, not a file."),
    SENTENCE("file/not-text", "this is not a text file."),
    SENTENCE("file/broken-text", "from here on this is not text in {encoding}. Save the file as UTF-8."),
    SENTENCE("file/rtf",
             "this is a word processor's document (rich text, RTF), not plain text. Save it as plain text."),
    SENTENCE("file/zip", "this is a word processor's document (such as .docx, .odt or .pages; or a spreadsheet or zip "
                         "archive), not plain text. Save it as plain text."),
    SENTENCE("file/doc", "this is a word processor's document (such as Word's .doc; or a spreadsheet), not plain text. "
                         "Save it as plain text."),
    SENTENCE("file/pdf", "this is a PDF document, not plain text. Copy its text into a text editor."),
    SENTENCE("file/html", "this is a web page, not plain text. Download the raw file, or save it as plain text."),
    SENTENCE("file/bytecode", "this is compiled Lua, a binary chunk. Only source text can be run."),
    SENTENCE("file/gzip", "this is a compressed archive. Unpack it first."),

    /* Notes. */
    SENTENCE("note/not-unicode", "this line is not UTF-8, so the whole file is read as Windows-1252, and letters such "
                                 "as é may come out wrong. Check the line, and save the file as UTF-8."),
    SENTENCE("note/slow", "step runs slowly, because {reason}."),
    SENTENCE("note/slow-code", "{what} runs slowly, because {reason}."),
    SENTENCE("note/slow-code-value", "{what} runs slowly, because a value here needs the interpreter: an integer past "
                                     "2^53, a string used as a number, or a list with gaps."),
    SENTENCE("note/slow-value", "step runs slowly, because a value here needs the interpreter: an integer past 2^53, a "
                                "string used as a number, or a list with gaps."),
    SENTENCE("note/unordered-keys",
             "keys that are tables, functions or vectors come in a different order in each run, so the same seed may "
             "not give the same run. Use numbers, strings or agents as keys."),
    SENTENCE("note/weak-table", "a table with __mode loses entries at different times in each run, so the same seed "
                                "may not give the same run."),
    SENTENCE("note/cells-around", "around takes 4, for the cells that share a side, or 8, for those at the corners "
                                  "too. Anything else counts as 8."),
    SENTENCE(
        "note/no-room",
        "spawn found no free place, so solid agents will overlap. Make the world larger, or them smaller or fewer."),
    SENTENCE("note/gaps",
             "this can leave a gap in '{name}', whose length is used in line {line} of {file}. The length of a list "
             "with gaps can differ between runs and after resuming. Use table.remove, or store false instead of nil."),
    SENTENCE("note/later-dropped", "a call of this function was dropped, because the {species} that asked for it with "
                                   "later died in the same step. To do both, call :die() at the end of this function."),
    SENTENCE(
        "note/defined-twice",
        "{name} is defined again here, so the one in line {line} of {file} never runs. Join them into one function."),
    SENTENCE("note/defined-elsewhere", "{name} is also defined in line {line} of {file}, and only one of the two will "
                                       "run. Join them into one function."),
    SENTENCE("note/species-as-list", "'{name}' is a species, not a list, so {use} finds no agents in it. Write "
                                     "{name}:count() to count them, or: for agent in {name}:all() do"),
    SENTENCE("note/field-as-list",
             "'{name}' is a field, not a list, so {use} finds no cells in it. Read a cell with {name}:get(pos)."),
    SENTENCE("note/decimal-comma", "Lua drops what follows this comma. Write {whole}.{fraction} for a decimal."),
    SENTENCE("note/measure-writes", "the measure '{measure}' changes '{name}'. It runs only while someone watches, so "
                                    "runs can differ. Change it in scene.update instead."),
    SENTENCE("note/draw-writes", "scene.draw changes '{name}'. It runs only while someone watches, so runs can differ. "
                                 "Change it in scene.update instead."),

    /* Using Throng's own functions. */
    SENTENCE("api/not-a-message", "error was called with {given}, not a message"),
    SENTENCE("api/not-a-number", "{what} must be a number, not {given}."),
    SENTENCE("api/not-a-callback", "{owner}'s {name} must be a function, not {given}."),
    SENTENCE("api/no-variable", "{article} {species} has no variable '{name}'."),
    SENTENCE("api/undeclared-variable", "{article} {species} has no variable '{name}'. Declare it in the species' "
                                        "vars, with false if it starts as nothing."),
    SENTENCE("api/never-called", "nothing calls '{name}', so it would never run."),
    SENTENCE("api/in-rule",
             "step cannot {action}, because all agents step at once. Do it in a function given to self:later, "
             "or let them take turns: give the species order = \"random\"."),
    SENTENCE("api/in-field-rule",
             "a field's step cannot {action}, because all cells step at once. Return the cell's new value."),
    SENTENCE("api/apply-in-rule", "apply cannot be used in a rule that runs together, because it begins such a rule "
                                  "itself. Call it in scene.update."),
    SENTENCE("api/apply-without-function",
             "apply needs a function, not {given}. Write Fox:apply(Fox.hunt), without calling hunt."),
    SENTENCE("api/in-watcher", "a measure or a drawing only looks at the world, and cannot {action}."),
    SENTENCE("api/needs-name", "{kind} needs a name first, as in {example}."),
    SENTENCE("api/no-brackets", "{kind} takes no brackets and no comma. Write it as in {example}."),
    SENTENCE("api/options-in-braces", "{kind} takes its options in { }, not {given}."),
    SENTENCE("api/unnamed-option", "each option of {kind} needs a name, as in { {example} = ... }."),
    SENTENCE("api/no-option", "{kind} has no option '{name}'."),
    SENTENCE("api/wrong-value", "{name} must be {wanted}, not {given}."),
    SENTENCE("api/not-finite", "{what} must be finite. Was something divided by zero?"),
    SENTENCE("api/not-whole", "{what} must be a whole number, not {given}."),
    SENTENCE("api/world-colon", "{name} needs a colon: world:{name}({parameter})."),
    SENTENCE("api/not-a-vector", "{what} must be a vector, not {given}."),
    SENTENCE("api/vector-colon", "{method} needs a vector before a colon, as in v:{method}(...)."),
    SENTENCE("api/vector-parts", "a vector's parts are .x, .y and .z."),
    SENTENCE("api/no-vector-member", "a vector has no '{name}'."),
    SENTENCE("api/vector-changed", "a vector cannot be changed. Make a new one, as in self.pos = vec(1, self.pos.y)."),
    SENTENCE("api/agent-colon", "{method} needs an agent before a colon, as in self:{method}(...)."),
    SENTENCE("api/dead-agent", "this {species} is dead, so only its id and alive can be used. Check .alive first."),
    SENTENCE("api/changes-other",
             "step can only change the {species} itself. To change another agent, use self:later(fn, other), "
             "or let them take turns: give the species order = \"random\"."),
    SENTENCE("api/later-without-function",
             "later needs a function, not {given}. Write self:later(eat, other), without calling eat."),
    SENTENCE("api/later-on-other",
             "step can only call later on self. Pass the other agent along: self:later(fn, other)."),
    SENTENCE("api/negative-radius", "the radius must be 0 or more, not {given}."),
    SENTENCE("api/search-without-species",
             "{method} looks for a species, as in self:{method}(5, Fox), not for {given}."),
    SENTENCE("api/route-colon", "{method} needs a route before a colon, as in way_out:{method}(self.pos)."),
    SENTENCE("api/field-colon", "{method} needs a field before a colon, as in grass:{method}(...)."),
    SENTENCE("api/field-position", "a position in the field '{field}' must be finite, not {given}."),
    SENTENCE("api/species-colon", "{method} needs a species before a colon, as in Fox:{method}(...)."),
    SENTENCE("api/spawn-without-table",
             "spawn takes a table, as in spawn { speed = 1 }, not {given}. To make many, use a loop."),
    SENTENCE("api/spawn-many", "spawn makes one agent. To make many, use a loop."),
    SENTENCE("api/cannot-sum", "only numbers and vectors can be summed, and '{name}' holds something else."),
    SENTENCE("api/cannot-order", "only numbers have a least and a greatest, and '{name}' holds something else."),
    SENTENCE("api/where-without-function",
             "{method} chooses agents with a function, such as function(fox) return fox.hungry end, not {given}."),
    SENTENCE("api/name-without-quotes", "{method} needs a variable's name in quotes, as in Fox:{method}(\"energy\")."),
    SENTENCE("api/out-of-size",
             "{name} must be finite and of a sensible size, not {given}. Was something divided by zero?"),
    SENTENCE("api/not-a-color", "color must be a name such as \"orange\", or vec(red, green, blue), not {given}."),
    SENTENCE("api/no-color", "'{name}' is not a colour's name, nor a code such as \"#ff8800\"."),
    SENTENCE("api/id-changed", "an agent's id cannot be changed."),
    SENTENCE("api/alive-changed", "alive cannot be changed. To remove an agent, call its :die()."),
    SENTENCE("api/wrong-variable", "{article} {species}'s {name} must be {wanted}, not {given}."),
    SENTENCE("api/world-too-late", "world { } must come first, before anything is put into the world."),
    SENTENCE("api/file-without-quotes", "a name in quotes is needed, as in {example}, not {given}."),

    /* A name that has no value. */
    SENTENCE("name/no-value", "'{name}' has no value."),
    SENTENCE("name/never-set", "'{name}' has no value. Give it one first, as in: local {name} = ..."),
    SENTENCE("name/not-set-yet", "'{name}' has no value yet. Give it one first, as in: local {name} = ..."),
    SENTENCE("name/needs-quotes", "'{name}' has no value. A name needs quotes: \"{text}\"."),
    SENTENCE("name/out-of-scope", "'{name}' is not known here: the local in line {line} lasts only from there to the "
                                  "end of its block. Declare it further up."),
    SENTENCE("name/no-function", "there is no function '{name}'."),
    SENTENCE("name/self", "self exists only in a function written with a colon, as in function Fish:step(dt)."),
    SENTENCE("name/dt", "dt must be named in the function's brackets, as in function Fish:step(dt)."),
    SENTENCE("name/pos", "a field's step gets the cell's centre first: write function {field}:step(pos, dt)."),
    SENTENCE("name/withheld", "a scene cannot use '{name}', so that it is safe to open anyone's scene."),
    SENTENCE("instead/io", "Show text with print, and read a file beside the scene with read_file(\"name\")."),
    SENTENCE("instead/os", "The scene's own clock is world.time."),
    SENTENCE("instead/debug", "Show values with print."),
    SENTENCE("instead/package", "require finds modules beside the scene."),
    SENTENCE("instead/dofile", "Load a file beside the scene with require."),

    /* The causes of the errors that Lua raises while a scene runs. */
    SENTENCE("run/needs-colon", "{name} needs a colon to get self: write function {owner}:{name}(...)."),
    SENTENCE("run/needs-dot", "scene.{name} takes a dot, not a colon: function scene.{name}(...)."),
    SENTENCE("run/self-twice", "the colon gives self already, so leave self out of the brackets."),
    SENTENCE("run/called-with-dot",
             "{name} is called with a dot, so it gets no self. Write a colon: {owner}:{name}(...)."),
    SENTENCE("run/past-list", "the list has nothing at this place. Its places run from 1 to #list."),
    SENTENCE("run/nothing-near",
             "'{name}' is nil, because nearest found nothing within reach. Check first: if {name} then ... end"),
    SENTENCE("run/nil", "'{name}' is nil here. Give it a value, or check first: if {name} then ... end"),
    SENTENCE("run/nil-result", "a function here gave nil. Keep its result in a local, and check that with if first."),
    SENTENCE("run/unborn", "'{name}' is nil, because in a together rule a child is born after the rules. Give it its "
                           "values in the call of hatch, or give the species order = \"random\"."),
    SENTENCE("run/nil-key", "the key in [ ] is nil. Give it a value first."),
    SENTENCE("run/needless-iterator", "this needs no {iterator}. Write: for fish in Fish:all() do"),
    SENTENCE("run/loop-over-species", "to go through a species, write: for fish in Fish:all() do"),
    SENTENCE("run/loop-over-list", "to go through a list, write: for i, item in ipairs(list) do"),
    SENTENCE("run/loop-over-number", "to count, write: for i = 1, 10 do"),
    SENTENCE("run/length-of-loop",
             "# measures lists, and this is a loop. Count in it: for _ in self:neighbors(3) do count = count + 1 end"),
    SENTENCE("run/needs-braces", "{kind} needs braces after its name, as in {kind} \"name\" {}."),
    SENTENCE("run/not-called", "{subject} is a function. To get its result, call it with brackets: ()."),
    SENTENCE("run/not-a-function",
             "{subject} is {given}, not a function. Read it with a dot and no brackets; to multiply, write *."),
    SENTENCE("run/not-text", "{subject} is {given}. To join it to text, write tostring(...) around it."),
    SENTENCE("run/not-an-agent", "{subject} is {given}, not an agent or a table. Check it with if first."),
    SENTENCE("run/no-parts", "{subject} is {given}, which has no parts to read with a dot or a colon."),
    SENTENCE("run/no-length", "{subject} is {given}. # measures lists; write v:length() or Fish:count()."),
    SENTENCE("run/string-not-number", "{subject} is a string, not a number. Join text with two dots: .."),
    SENTENCE("run/not-a-number", "{subject} is {given}, not a number. Use a number, such as one of its parts."),
    SENTENCE("run/text-in-sum", "text is not a number. Join text with two dots, as in: \"count \" .. count"),
    SENTENCE("run/compare-nil", "one side of this comparison is nil. Give it a value, or check it with if first."),
    SENTENCE("run/compare-chain", "comparisons cannot be chained. Write: 0 < x and x < 5"),
    SENTENCE("run/compare-function", "one side is a function. To get its result, call it with brackets: ()."),
    SENTENCE("run/compare-text", "text cannot be compared with a number. Leave out the quotes, or use tonumber."),
    SENTENCE("run/no-order", "only numbers and text have an order. Compare a number in each, as in a.id < b.id."),
    SENTENCE("run/endless-recursion",
             "a function calls itself without end, or too deeply. Give it a case in which it returns."),
    SENTENCE("run/random-fraction",
             "math.random(m, n) takes whole numbers. For a fraction, write math.random() * 0.5."),
    SENTENCE("run/random-empty", "math.random(m, n) needs m to be at most n. Is a list empty?"),
    SENTENCE("run/format-fraction", "%d shows whole numbers. Write %g or %.1f."),
    SENTENCE("run/not-whole", "a whole number is needed here. Round with math.floor."),
    SENTENCE("run/divide-by-zero", "a whole number cannot be divided by zero. Check the divisor with if first."),
    SENTENCE("run/wrong-argument", "{function} needs {wanted} here, and got {given}."),

    /* The causes of syntax errors. {lua} is what Lua said. */
    SENTENCE("syntax/curly-quote", "this line has a curly quote, as word processors and slides make them. Type a "
                                   "straight quote, {quote}, instead."),
    SENTENCE(
        "syntax/long-dash",
        "this line has a long dash, as word processors and slides make them. Type - for minus, or -- for a comment."),
    SENTENCE("syntax/no-break-space",
             "this line has a no-break space, which looks like a blank but is not one. Delete it, and type a space."),
    SENTENCE(
        "syntax/odd-space",
        "this line has a typesetter's space, which looks like a blank but is not one. Delete it, and type a space."),
    SENTENCE("syntax/invisible", "this line has an invisible character. Type the line again."),
    SENTENCE("syntax/times-sign", "this line has the sign ×. Multiply with *."),
    SENTENCE("syntax/division-sign", "this line has the sign ÷. Divide with /."),
    SENTENCE("syntax/ellipsis", "this line has the sign …. Type three dots, or what they stand for."),
    SENTENCE("syntax/comparison-sign", "this line has a mathematical sign. Compare with <=, >= or ~=."),
    SENTENCE("syntax/raised-digit", "this line has a raised digit. Write x ^ 2 or x * x."),
    SENTENCE("syntax/pi", "this line has the letter π. Write math.pi."),
    SENTENCE("syntax/character", "this line has the character {character} (U+{number}). Outside of quotes and "
                                 "comments, use only a to z, digits and plain signs."),
    SENTENCE("syntax/control-code", "this line has a control code, as text copied from a terminal may. Type it again."),
    SENTENCE("syntax/open-quote", "this text has no closing quote. End it with {quote} on the same line."),
    SENTENCE("syntax/not-equal", "Lua has no {symbol}: \"not equal\" is written ~=."),
    SENTENCE("syntax/equal", "Lua has no {symbol}: \"equal\" is written ==."),
    SENTENCE("syntax/other-symbol", "Lua has no {symbol}: write {instead}."),
    SENTENCE("syntax/not", "Lua has no {symbol}: write not, as in: if not hungry then."),
    SENTENCE("syntax/power", "Lua has no {symbol}: a power is written x ^ 2."),
    SENTENCE("syntax/block-comment", "Lua has no {symbol}: a comment starts with --."),
    SENTENCE("syntax/choice", "Lua has no {symbol}: choose with if ... then ... else ... end."),
    SENTENCE("syntax/compound", "Lua has no {symbol}: write {name} = {name} {operator} ... instead."),
    SENTENCE("syntax/comment", "in Lua a comment starts with --, not with {symbol}."),
    SENTENCE("syntax/word", "Lua has no word '{word}'."),
    SENTENCE("instead/def", "A function begins with function, as in: function Fish:step(dt)."),
    SENTENCE("instead/elif", "Write elseif."),
    SENTENCE("instead/var", "A variable begins with local, as in: local count = 0."),
    SENTENCE("instead/import", "Load another file with: local helpers = require \"helpers\"."),
    SENTENCE("instead/continue", "Put the rest of the loop inside an if."),
    SENTENCE("instead/endif", "Every block closes with end."),
    SENTENCE("instead/class", "Declare a kind of agent with: local Fish = species \"fish\" {}."),
    SENTENCE("syntax/decrement", "-- starts a comment in Lua. To count down, write {name} = {name} - 1."),
    SENTENCE("syntax/assignment-as-test", "one = gives a variable a value. To compare, write ==."),
    SENTENCE("syntax/else-condition", "else takes no condition. To test another, write elseif."),
    SENTENCE("syntax/tuple", "brackets alone do not make a vector. Write vec(1, 2); a decimal is written 0.5."),
    SENTENCE("syntax/needs-then", "this if needs then after its condition, as in: if x > 1 then ... end"),
    SENTENCE("syntax/needs-do", "this loop needs do, as in: for i = 1, 10 do ... end"),
    SENTENCE("syntax/for", "a loop is written for i = 1, 10 do ... end, or for fish in Fish:all() do ... end"),
    SENTENCE("syntax/braced-body", "a function's body has no { } or colon around it. It just closes with end."),
    SENTENCE("syntax/else-if", "'else if' opens a second if, which needs its own end. Write elseif as one word."),
    SENTENCE("syntax/extra-end", "this end is one too many. Remove it, or add the line that should open its block."),
    SENTENCE("syntax/open-if", "this if has no end. Write end after its last line."),
    SENTENCE("syntax/open-loop", "this loop has no end. Write end after its last line."),
    SENTENCE("syntax/open-function", "this function has no end. Write end after its last line."),
    SENTENCE("syntax/missing-comma", "a comma or an operator is missing before {token}."),
    SENTENCE("syntax/open-bracket", "a bracket in this line is never closed. Add the missing {bracket}."),
    SENTENCE("syntax/colon-without-call",
             "a colon calls a function, so it needs brackets: :{name}(). A variable takes a dot: .{name}"),
    SENTENCE("syntax/too-deep", "this is nested deeper than Lua's limit of 200 levels. Split it into smaller parts."),
    SENTENCE("syntax/number", "{lua}. To multiply, write 2 * x. A name cannot start with a digit."),
    SENTENCE("syntax/escape", "{lua}. In quotes, write \\\\ for a backslash. In a file's name, use /."),
    SENTENCE("syntax/keyword-as-name", "{lua}. That word belongs to Lua, so choose another name."),
    SENTENCE("syntax/needs-parameters",
             "{lua}. A function's name is followed by brackets, as in: function Fish:step(dt)"),
    SENTENCE("syntax/after-return", "{lua}. return must be the last thing in its block."),
    SENTENCE("syntax/closed-early",
             "{lua}. A block was closed too early, or return is not the last thing in its block."),
    SENTENCE("syntax/test-as-assignment", "{lua}. == compares. To give a variable a value, write one =."),
    SENTENCE("syntax/not-a-statement",
             "{lua}. A statement must call a function, as in self:die(), or give a value, as in x = x + 1."),
    SENTENCE("syntax/square-list", "{lua}. A list is written in braces, as in { 1, 2, 3 }."),
    SENTENCE("syntax/unexpected", "{lua}. Look just before it for a missing value, or a sign or bracket too many."),
};

const char *message_sentence(const char *code) {
    for (size_t i = 0; i < COUNT_OF(SENTENCES); i++)
        if (strcmp(code, SENTENCES[i].code) == 0) return SENTENCES[i].english;
    return NULL;
}
