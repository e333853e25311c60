/* The parts that fill a viewer's frame. None of them changes the run: they read the world, and call the scene only in
 * modes that cannot write. Those that call it need the viewer to be the one that its audience is serving. */
#pragma once
#include "session/viewer.h"

/* capture.c: fills the draft with the world, and then with what scene.draw adds. */
Status capture_world(Viewer *viewer);
Status capture_drawing(Viewer *viewer);

/* agents.c; in a protected call. */
void capture_agents(Viewer *viewer);

/* field_image.c */
Status capture_fields(Viewer *viewer);

/* obstacles.c */
Status capture_obstacles(Viewer *viewer);
void open_obstacle_tools(lua_State *lua);

/* overlays.c */
Status capture_trails(Viewer *viewer);
Status capture_cells(Viewer *viewer);
Status capture_index(Viewer *viewer, const Species *species, Section section, Mark style);

/* marks.c */
void open_marks(lua_State *lua);

/* report.c: the scene's own panels are run apart, so that one that fails cannot take the rest with it. */
Status capture_panels(Viewer *viewer);
Status capture_report(Viewer *viewer, const StepTimes *times, bool at_rest);
