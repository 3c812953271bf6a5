/* Firmware, with stubs for its hardware and for libc. Link it with -Wl,--wrap=time. A sensor that
 * reads below zero, once the clock has moved on, shows its fault. */
#include <pathsmith.h>
#include <stdint.h>
#include <time.h>

static volatile int16_t sensor_register;

static int16_t read_sensor(void)
{
    PATHSMITH_SYMBOLIC(sensor_register);
    pathsmith_assume(sensor_register >= -640 && sensor_register <= 2000);
    return sensor_register;
}

time_t __wrap_time(time_t *unused);

time_t __wrap_time(time_t *unused)
{
    static time_t now;
    uint8_t elapsed;
    (void)unused;
    PATHSMITH_SYMBOLIC(elapsed);
    return now += elapsed;
}

int main(void)
{
    for (time_t due = 60;;) {
        if (time(NULL) < due)
            continue;
        const int celsius = (uint16_t)read_sensor() / 16;
        PATHSMITH_CHECK_LE(celsius, 125);
        due += 60;
    }
}
