/* The built-in scenes, and finding a scene by name or path. */
#pragma once
#include "base/assets.h"
#include "script/scene.h"

extern const Assets BUILT_IN_SCENES;

enum { SCENE_NAME_SIZE = 64 };

/* "flock" for scenes/flock.lua. */
void catalog_name(const Asset *scene, char name[SCENE_NAME_SIZE]);

typedef struct {
    SceneSource source;
    bool built_in;
    char *owned;
} SceneFile;

/* An unknown name is STATUS_USAGE, and a path that cannot be read STATUS_ERROR. `name` must outlive the result. */
Status catalog_read(const char *name, SceneFile *file);
void catalog_release(SceneFile *file);

Status catalog_open(Scene **scene, const char *name, const SceneOptions *options);
