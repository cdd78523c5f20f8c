// Preloaded into a process, it shifts the time of day by the seconds in the file $CHAOS_CLOCK, which may change at any moment.
// Redis, V8 and OpenSSL ask through these two functions. libfaketime would do, but hangs a Redis that is built with jemalloc.
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

static volatile int32_t *shift;

__attribute__((constructor)) static void map_shift(void) {
  shift = mmap(NULL, sizeof *shift, PROT_READ, MAP_SHARED, open(getenv("CHAOS_CLOCK"), O_RDONLY | O_CLOEXEC), 0);
}

int gettimeofday(struct timeval *result, void *zone) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  *result = (struct timeval){now.tv_sec + (shift ? *shift : 0), now.tv_nsec / 1000};
  return 0;
}

time_t time(time_t *result) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return result ? *result = now.tv_sec : now.tv_sec;
}
