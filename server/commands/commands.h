/* meadowd's commands. Each takes the words from its own name on, and returns the exit status. */
#pragma once

int serve_command(int argc, char **argv);
int new_command(int argc, char **argv);
int check_command(int argc, char **argv);
int pose_command(int argc, char **argv);
int simulate_command(int argc, char **argv);
int replay_command(int argc, char **argv);
int ctl_command(int argc, char **argv);
