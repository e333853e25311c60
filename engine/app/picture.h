/* `--png`: a scene as it is now, drawn as the window would draw it. */
#pragma once
#include "script/scene.h"

typedef struct {
    int width, height; /* 0 for a size that suits the world */
    double zoom;       /* 1 shows the whole world */
    bool aimed;        /* at `target`, instead of at the world's middle */
    Vec target;
} Framing;

/* Read "1280x720", and "ZOOM" or "ZOOM,X,Y" or "ZOOM,X,Y,Z". */
Status framing_set_size(Framing *framing, const char *text);
Status framing_set_view(Framing *framing, const char *text);

Status picture_write(Scene *scene, Framing framing, const char *path);
