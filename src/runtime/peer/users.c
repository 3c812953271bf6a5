/* A server that root starts gives up its rights, and checks that it has. Confinement has taken the
 * right to do so, so the ids change only in make-believe. */
#include "runtime/kernel.h"
#include "runtime/peer/real.h"

#include <errno.h>

enum { REAL, EFFECTIVE, SAVED, ID_COUNT };
static const uint32_t KEPT = UINT32_MAX;

static struct identity {
    bool is_known;
    uint32_t user[ID_COUNT], group[ID_COUNT];
} identity;

static struct identity *current(void)
{
    if (!identity.is_known) {
        KERNEL(getresuid, &identity.user[REAL], &identity.user[EFFECTIVE], &identity.user[SAVED]);
        KERNEL(getresgid, &identity.group[REAL], &identity.group[EFFECTIVE],
               &identity.group[SAVED]);
    }
    identity.is_known = true;
    return &identity;
}

static bool is_root(void)
{
    return current()->user[EFFECTIVE] == 0;
}

static int permit(bool is_permitted)
{
    if (!is_permitted)
        errno = EPERM;
    return is_permitted ? 0 : -1;
}

static int change(uint32_t ids[ID_COUNT], uint32_t real, uint32_t effective, uint32_t saved)
{
    const uint32_t wanted[] = {real, effective, saved};
    bool has_all = true;
    for (const uint32_t *id = wanted; id < wanted + ID_COUNT; id++)
        has_all &= *id == KEPT || *id == ids[REAL] || *id == ids[EFFECTIVE] || *id == ids[SAVED];
    if (!has_all && !is_root())
        return permit(false);
    for (size_t i = 0; i < ID_COUNT; i++)
        ids[i] = wanted[i] == KEPT ? ids[i] : wanted[i];
    return 0;
}

static int change_two(uint32_t ids[ID_COUNT], uint32_t real, uint32_t effective)
{
    const bool saves = real != KEPT || (effective != KEPT && effective != ids[REAL]);
    return change(ids, real, effective,
                  !saves              ? KEPT
                  : effective == KEPT ? ids[EFFECTIVE]
                                      : effective);
}

/* The calls for users and for groups differ in one letter. */
#define INTERPOSE_IDS(letter, ids)                                                                \
    INTERPOSE(uint32_t, get##letter##id, (void))                                                  \
    {                                                                                             \
        return current()->ids[REAL];                                                              \
    }                                                                                             \
    INTERPOSE(uint32_t, gete##letter##id, (void))                                                 \
    {                                                                                             \
        return current()->ids[EFFECTIVE];                                                         \
    }                                                                                             \
    INTERPOSE(int, getres##letter##id, (uint32_t * real, uint32_t * effective, uint32_t * saved)) \
    {                                                                                             \
        *real = current()->ids[REAL];                                                             \
        *effective = current()->ids[EFFECTIVE];                                                   \
        *saved = current()->ids[SAVED];                                                           \
        return 0;                                                                                 \
    }                                                                                             \
    INTERPOSE(int, set##letter##id, (uint32_t id))                                                \
    {                                                                                             \
        return change(current()->ids, is_root() ? id : KEPT, id, is_root() ? id : KEPT);          \
    }                                                                                             \
    INTERPOSE(int, sete##letter##id, (uint32_t id))                                               \
    {                                                                                             \
        return change(current()->ids, KEPT, id, KEPT);                                            \
    }                                                                                             \
    INTERPOSE(int, setre##letter##id, (uint32_t real, uint32_t effective))                        \
    {                                                                                             \
        return change_two(current()->ids, real, effective);                                       \
    }                                                                                             \
    INTERPOSE(int, setres##letter##id, (uint32_t real, uint32_t effective, uint32_t saved))       \
    {                                                                                             \
        return change(current()->ids, real, effective, saved);                                    \
    }

INTERPOSE_IDS(u, user)
INTERPOSE_IDS(g, group)

/* These leave out the arguments that they have no use for. */
INTERPOSE(int, setgroups, (void))
{
    return permit(is_root());
}

INTERPOSE(int, initgroups, (void))
{
    return permit(is_root());
}
