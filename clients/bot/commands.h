/* The commands of meadow-bot. argv[0] is the command's name; each returns the exit status. */
#pragma once

int watch_command(int argc, char **argv);
int play_command(int argc, char **argv);
int load_command(int argc, char **argv);
