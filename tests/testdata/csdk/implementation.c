/* The one file of a game that holds the header's functions. A second include must do no harm. */
#define RACEFEED_IMPLEMENTATION
#include "racefeed.h"
#include "racefeed.h"
