/* A two-lap race of three cars, sent to racefeedd in real time. One car slides,
 * and the spin guard's answer is printed.
 *
 *     cc -o example example.c        (MinGW: add -lws2_32)
 *     ./example [ADDRESS [PORT]]
 */
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* for nanosleep; racefeed.h does not need it */
#endif

#define RACEFEED_IMPLEMENTATION
#include "racefeed.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CARS = 3, LAPS = 2, LAP_M = 200, STEP_MS = 20, COUNTDOWN_MS = 1000, END_MS = 12000 };

static const struct car {
    const char *id, *name, *color;
    double lap_ms;
    int slides;
} cars[CARS] = {
    {"ada", "Ada Lindqvist", "#1e90ff", 5000, 0},
    {"mei", "Mei Tanaka", "#e10600", 5200, 1},
    {"sam", "Sam Okafor", "#ffb000", 5500, 0},
};

static void add_car(racefeed *feed, const struct car *car, int t_ms) {
    racefeed_racer racer = racefeed_racer_for(car->id);
    int moving = t_ms > 0, sliding = car->slides && t_ms >= 2000 && t_ms < 2400;

    racer.dist = moving ? t_ms / car->lap_ms : 0;

    /* The daemon remembers these. Once a second mends a lost datagram, or a late start. */
    if (t_ms % 1000 == 0) {
        racer.name = car->name;
        racer.color = car->color;
    }

    /* Only the spin guard needs these. */
    racer.speed_mps = moving ? LAP_M * 1000 / car->lap_ms : 0;
    racer.lat_mps = sliding ? 10 : 0;
    racer.yaw_rad_s = sliding ? 1.2 : 0;
    racer.throttle = 1;

    racefeed_add(feed, &racer);
}

static void wait_one_step(void) {
#ifdef _WIN32
    Sleep(STEP_MS);
#else
    struct timespec step = {0, STEP_MS * 1000000L};
    nanosleep(&step, NULL);
#endif
}

int main(int argc, char **argv) {
    racefeed feed;
    racefeed_error error = racefeed_open(&feed, argc > 1 ? argv[1] : NULL, argc > 2 ? atoi(argv[2]) : RACEFEED_PORT);
    char race_id[32];
    int t_ms, i;

    if (error != RACEFEED_OK) {
        fprintf(stderr, "example: %s\n", racefeed_explain(error));
        return 1;
    }
    snprintf(race_id, sizeof race_id, "example-%ld", (long)time(NULL));

    for (t_ms = -COUNTDOWN_MS; t_ms <= END_MS; t_ms += STEP_MS) {
        racefeed_frame frame = racefeed_frame_at(t_ms);
        racefeed_guard guard;

        frame.race_id = race_id;
        frame.laps = LAPS;
        frame.track = "Example Oval";
        frame.dt_ms = STEP_MS;
        frame.reply = 1;
        racefeed_begin(&feed, &frame);
        for (i = 0; i < CARS; i++) add_car(&feed, &cars[i], t_ms);
        error = racefeed_end(&feed);
        if (error != RACEFEED_OK) fprintf(stderr, "example: %s\n", racefeed_explain(error));

        wait_one_step();

        /* A game would hold this car's throttle to guard.limit. */
        while (racefeed_answer(&feed, &guard)) {
            if (guard.state == RACEFEED_GUARD_CAP) {
                printf("%.0f ms: %s is sliding, throttle held to %.1f\n", guard.t_ms, guard.id, guard.limit);
            }
        }
    }
    racefeed_close(&feed);
    return 0;
}
