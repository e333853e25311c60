/* The processes that mpirun or srun started together. Open MPI is loaded only when there are several, so the program
 * starts where it is absent. Rank 0 leads. An error inside MPI ends the whole job, as is MPI's way. */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int rank, count;
} Ranks;

/* What the launcher's environment says; a count of 1 without one. */
Ranks ranks_launched(void);

/* Between these two, the ranks can send to each other. */
Status ranks_join(Ranks *ranks);
void ranks_leave(void);

void ranks_send(int rank, const void *message, size_t size);

/* Never waits: *message is NULL if none has come. The caller frees it. */
Status ranks_receive(int *rank, void **message, size_t *size);
