/* When a session steps, and when it reads its measures. */
#pragma once
#include "session/state.h"

/* `allowed` is the seconds that the speed leaves for the step, of which measures may take their share. */
void session_step(Session *session, double allowed);

/* Gives every viewer a row of the measures, unless this moment has had one. */
void session_sample(Session *session);

/* When the next step is due, by system_seconds(). It may be infinite. */
double session_step_due(const Session *session);
