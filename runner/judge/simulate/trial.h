#include "judge/simulate/run.h" // TRANSITIONAL
#define Trial SimulatorRun
#define trial_run simulator_run
#define trial_clear simulator_run_clear
#define glib_auto_cleanup_Trial glib_auto_cleanup_SimulatorRun
