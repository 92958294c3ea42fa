#include "runner.h"

void run_games(void)
{
}
