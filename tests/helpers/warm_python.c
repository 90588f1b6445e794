/* The client of warm_python.py. HOME is the folder of its socket. */

#define _GNU_SOURCE

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

extern char **environ;

static void send_streams(int line)
{
    static const int streams[] = {0, 1, 2};
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof streams)];
    } control = {{.cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    struct iovec byte = {".", 1};
    struct msghdr message = {.msg_iov = &byte, .msg_iovlen = 1};
    control.header.cmsg_len = CMSG_LEN(sizeof streams);
    message.msg_control = &control;
    message.msg_controllen = sizeof control;
    memcpy(CMSG_DATA(&control.header), streams, sizeof streams);
    sendmsg(line, &message, 0);
}

/* A list is a line with its size in bytes, and then its texts, each with its terminator. */
static void send_list(FILE *line, char **texts)
{
    size_t size = 0;
    for (char **text = texts; *text; text++) size += strlen(*text) + 1;
    fprintf(line, "%zu\n", size);
    for (char **text = texts; *text; text++) fwrite(*text, 1, strlen(*text) + 1, line);
}

int main(int count, char **arguments)
{
    char folder[PATH_MAX];
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "socket"};
    int status, line = socket(AF_UNIX, SOCK_STREAM, 0);
    if (count < 3 || !getcwd(folder, sizeof folder)) return 127;
    /* The path of a socket must be short. */
    if (chdir(HOME) || connect(line, (struct sockaddr *)&address, sizeof address)) return 127;

    FILE *request = fdopen(line, "w");
    send_streams(line);
    send_list(request, (char *[]){folder, NULL});
    send_list(request, arguments + 2); /* past the option -u, which the server has */
    send_list(request, environ);
    fflush(request);
    close(0);
    close(1);

    if (read(line, &status, sizeof status) != sizeof status) return 127;
    if (status < 0) {
        signal(-status, SIG_DFL);
        raise(-status);
    }
    return status;
}
