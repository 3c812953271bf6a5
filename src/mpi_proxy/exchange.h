/* Carries any number of tunnels over the wire. It never looks at what they say. */
#pragma once

#include "mpi_proxy/wire.h"

/* Serves the rank at the other end of `control`. True when the job is over, and false if that rank
 * has gone before. */
bool exchange_run(struct wire *wire, int control);
