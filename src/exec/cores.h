/* Shares the machine's cores out among all processes of Pathsmith. */
#pragma once

/* Keeps this process and its targets on one core, if there is one that no other Pathsmith has
 * taken. Handing over between two processes costs a tenth as much on one core as across two. */
void cores_claim(void);
