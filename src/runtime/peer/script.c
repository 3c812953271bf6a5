#include "runtime/peer/script.h"

#include "runtime/kernel.h"

void script_connect(struct endpoint *endpoint)
{
    struct network *all = network();
    all->connection = endpoint;
    all->conversation.inode = endpoint->inode;
    all->conversation.has_datagrams = endpoint->type != SOCK_STREAM;
}

static void choose(struct network *all)
{
    struct endpoint *best = NULL;
    for (struct endpoint *each = all->endpoints;
         each < all->endpoints + MIN(all->count, MAX_ENDPOINTS); each++)
        if (each->role > (best ? best->role : ROLE_ACCEPTED) &&
            !(endpoint_is_held(each) && endpoint_is_closed(each)))
            best = each;
    all->chosen = best;
    if (best && best->role != ROLE_LISTENING)
        script_connect(best);
}

static void put(const struct endpoint *endpoint, const uint8_t *bytes, size_t size)
{
    KERNEL(sendto, endpoint->far, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL, 0, 0);
}

static void send_message(struct network *all)
{
    struct conversation *talk = &all->conversation;
    const uint32_t cut =
        talk->sent < talk->cut_count && !talk->is_uncut ? talk->cuts[talk->sent] : 0;
    talk->start = talk->end;
    talk->end = cut ? MIN(talk->start + cut, talk->size) : talk->size;
    talk->sent++;
    put(all->connection, talk->bytes + talk->start, talk->end - talk->start);
}

static enum move talk(struct network *all)
{
    const struct conversation *talk = &all->conversation;
    if (talk->sent && __pathsmith_conversation_pauses)
        __pathsmith_conversation_pauses();
    if (!talk->sent || talk->end < talk->size) {
        send_message(all);
        return MOVE_MADE;
    }
    all->has_hung_up = true;
    if (all->connection->type == SOCK_DGRAM)
        return MOVE_NONE_LEFT;
    KERNEL(shutdown, all->connection->far, SHUT_WR);
    return MOVE_MADE;
}

enum move script_move(void)
{
    struct network *all = network();
    if (!all->chosen)
        choose(all);
    if (!all->chosen)
        return MOVE_TOO_EARLY;
    if (all->has_hung_up)
        return MOVE_NONE_LEFT;
    const struct endpoint *next = all->connection ? all->connection : all->chosen;
    if (!endpoint_is_held(next))
        return MOVE_STALLED;
    script_drain();
    if (endpoint_is_closed(next))
        return MOVE_NONE_LEFT;
    if (endpoint_has_unread(next) || (all->has_knocked && !all->connection))
        return MOVE_STALLED;
    if (all->connection)
        return talk(all);
    all->has_knocked = true;
    put(next, &(uint8_t){0}, 1);
    return MOVE_MADE;
}

void script_send_all(struct endpoint *endpoint)
{
    struct network *all = network();
    if (!all->chosen && endpoint->role == ROLE_CLIENT)
        script_connect(all->chosen = endpoint);
    if (endpoint != all->connection || endpoint->type != SOCK_STREAM || !endpoint_is_held(endpoint))
        return;
    all->conversation.is_uncut = true;
    while (!all->has_hung_up)
        talk(all);
}

void script_drain(void)
{
    const struct network *all = network();
    uint8_t bytes[PAGE_BYTES];
    int64_t size = all->connection && endpoint_is_held(all->connection);
    while (size > 0 && (size = KERNEL(recvfrom, all->connection->far, bytes, sizeof bytes,
                                      MSG_DONTWAIT, 0, 0)) > 0)
        KERNEL(write, all->answers, bytes, size);
}
