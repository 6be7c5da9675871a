/* Built as explorer.exe, this runs its arguments. A program takes a parent of that name for a double click. */
#include <process.h>

int main(int argc, char **argv) {
    return argc < 2 ? 2 : (int)_spawnv(_P_WAIT, argv[1], (const char *const *)argv + 1);
}
