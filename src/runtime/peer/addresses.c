#include "runtime/peer/addresses.h"

#include <netinet/in.h>
#include <string.h>

enum { OWN_PORT = 40000, PEERS_PORT = 50000 };

void address_keep(struct address *kept, const struct sockaddr *given, socklen_t length)
{
    struct sockaddr_in *either = (struct sockaddr_in *)&kept->bytes; /* The port is in one place. */
    kept->length = MIN(length, sizeof kept->bytes);
    memcpy(&kept->bytes, given, kept->length);
    if (either->sin_family != AF_UNIX && !either->sin_port)
        either->sin_port = htons(OWN_PORT);
}

static struct address loopback(int32_t domain, uint16_t port)
{
    const struct sockaddr_in four = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    const struct sockaddr_in6 six = {AF_INET6, htons(port), .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    struct address address = {{.ss_family = AF_UNIX}, sizeof(sa_family_t)};
    if (domain == AF_INET)
        address_keep(&address, (const struct sockaddr *)&four, sizeof four);
    else if (domain == AF_INET6)
        address_keep(&address, (const struct sockaddr *)&six, sizeof six);
    return address;
}

static void tell(struct address address, struct sockaddr *to, socklen_t *length)
{
    if (!to || !length)
        return;
    memcpy(to, &address.bytes, MIN(*length, address.length));
    *length = address.length;
}

void address_tell_local(const struct endpoint *endpoint, struct sockaddr *to, socklen_t *length)
{
    tell(endpoint->local.length ? endpoint->local : loopback(endpoint->domain, OWN_PORT), to,
         length);
}

void address_tell_remote(const struct endpoint *endpoint, struct sockaddr *to, socklen_t *length)
{
    tell(endpoint->remote.length ? endpoint->remote : loopback(endpoint->domain, PEERS_PORT), to,
         length);
}
