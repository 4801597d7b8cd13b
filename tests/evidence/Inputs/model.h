/*
 * Here is the system hierarchy for this model
 *
 * '<Root>' : 'plant'
 * '<S1>'   : 'plant/Filter'
 */
void plant_initialize();
void plant_step(const float *input, float *output);
void plant_terminate();
