#include "pool/control.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct packet {
    struct msghdr header;
    struct iovec body;
    _Alignas(struct cmsghdr) char enclosure[CMSG_SPACE(sizeof(int32_t))];
};

static void wrap(struct packet *packet, struct control_message *message, bool has_tunnel)
{
    *packet = (struct packet){.body = {message, sizeof *message}};
    packet->header = (struct msghdr){.msg_iov = &packet->body,
                                     .msg_iovlen = 1,
                                     .msg_control = packet->enclosure,
                                     .msg_controllen = has_tunnel ? sizeof packet->enclosure : 0};
}

bool control_send(int control, struct control_message message)
{
    struct packet packet;
    wrap(&packet, &message, message.kind == CONTROL_TUNNEL);
    struct cmsghdr *enclosure = CMSG_FIRSTHDR(&packet.header);
    if (enclosure) {
        enclosure->cmsg_len = CMSG_LEN(sizeof message.tunnel);
        enclosure->cmsg_level = SOL_SOCKET;
        enclosure->cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(enclosure), &message.tunnel, sizeof message.tunnel);
    }
    return TEMP_FAILURE_RETRY(sendmsg(control, &packet.header, MSG_NOSIGNAL)) > 0;
}

bool control_receive(int control, struct control_message *message)
{
    struct packet packet;
    wrap(&packet, message, true);
    if (TEMP_FAILURE_RETRY(recvmsg(control, &packet.header, MSG_CMSG_CLOEXEC)) != sizeof *message)
        return false;
    const struct cmsghdr *enclosure = CMSG_FIRSTHDR(&packet.header);
    message->tunnel = -1;
    if (enclosure)
        memcpy(&message->tunnel, CMSG_DATA(enclosure), sizeof message->tunnel);
    return true;
}
