#include "app/sweep/ranks.h"

#include "base/memory.h"
#include "base/os/process.h"

#include <stdlib.h>
#include <string.h>

static int number_from(const char *variable, int otherwise) {
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

Ranks ranks_launched(void) {
    if (getenv("OMPI_COMM_WORLD_SIZE"))
        return (Ranks){number_from("OMPI_COMM_WORLD_RANK", 0), number_from("OMPI_COMM_WORLD_SIZE", 1)};
    int tasks = number_from("SLURM_STEP_NUM_TASKS", 1);
    /* Slurm's own variables tell only that the job has several tasks. They can meet only if it gives them PMIx. */
    if (getenv("SLURM_JOB_ID") || getenv("SLURM_STEP_NUM_TASKS")) {
        bool can_meet = getenv("PMIX_RANK") && tasks > 1;
        return can_meet ? (Ranks){number_from("PMIX_RANK", 0), tasks} : (Ranks){0, 1};
    }
    return (Ranks){number_from("PMI_RANK", 0), number_from("PMI_SIZE", 1)};
}

#ifdef THRONG_HAS_MPI
#include <mpi.h>

static struct {
    __typeof__(MPI_Init) *init;
    __typeof__(MPI_Finalize) *finalize;
    __typeof__(MPI_Comm_rank) *rank;
    __typeof__(MPI_Comm_size) *size;
    __typeof__(MPI_Send) *send;
    __typeof__(MPI_Iprobe) *probe;
    __typeof__(MPI_Get_count) *count;
    __typeof__(MPI_Recv) *receive;
    MPI_Comm world;
    MPI_Datatype byte;
} mpi;

static Status load_mpi(void) {
    /* In Open MPI, MPI_COMM_WORLD and MPI_BYTE are the addresses of the last two. */
    const LibrarySymbol symbols[] = {
        {"MPI_Init", &mpi.init},       {"MPI_Finalize", &mpi.finalize}, {"MPI_Comm_rank", &mpi.rank},
        {"MPI_Comm_size", &mpi.size},  {"MPI_Send", &mpi.send},         {"MPI_Iprobe", &mpi.probe},
        {"MPI_Get_count", &mpi.count}, {"MPI_Recv", &mpi.receive},      {"ompi_mpi_comm_world", &mpi.world},
        {"ompi_mpi_byte", &mpi.byte},
    };
    if (process_load_library("mpi", 40, symbols, COUNT_OF(symbols)) == STATUS_OK) return STATUS_OK;
    return FAIL(STATUS_ERROR, "a sweep on several ranks needs Open MPI 3 or later: %s", status_message());
}

Status ranks_join(Ranks *ranks) {
    TRY(load_mpi());
    mpi.init(NULL, NULL);
    mpi.rank(mpi.world, &ranks->rank);
    mpi.size(mpi.world, &ranks->count);
    if (ranks->count > 1) return STATUS_OK;
    mpi.finalize();
    return FAIL(STATUS_ERROR, "the ranks cannot find each other. Use Open MPI's mpirun, or srun --mpi=pmix.");
}

void ranks_leave(void) { mpi.finalize(); }

void ranks_send(int rank, const void *message, size_t size) {
    mpi.send(message, (int)size, mpi.byte, rank, 0, mpi.world);
}

Status ranks_receive(int *rank, void **message, size_t *size) {
    *message = NULL;
    MPI_Status envelope;
    int arrived = 0, bytes;
    /* Open MPI looks at the network after its queue, so only a second probe sees what has just come. */
    for (int i = 0; i < 2 && !arrived; i++) mpi.probe(MPI_ANY_SOURCE, 0, mpi.world, &arrived, &envelope);
    if (!arrived) return STATUS_OK;
    mpi.count(&envelope, mpi.byte, &bytes);
    *rank = envelope.MPI_SOURCE;
    *size = (size_t)bytes;
    *message = memory_new(*size, 1);
    if (!*message) return FAIL_NO_MEMORY();
    mpi.receive(*message, bytes, mpi.byte, *rank, 0, mpi.world, MPI_STATUS_IGNORE);
    return STATUS_OK;
}

#else

static Status built_without_mpi(void) {
    return FAIL(STATUS_ERROR,
                "this throng was built without MPI. Install Open MPI (libopenmpi-dev) and build it again.");
}

Status ranks_join(Ranks *ranks) { return built_without_mpi(); }
void ranks_leave(void) {}
void ranks_send(int rank, const void *message, size_t size) {}
Status ranks_receive(int *rank, void **message, size_t *size) { return built_without_mpi(); }

#endif
