// RUN: exits 1 sheath verify %s --grid 4 --block 16 | FileCheck %s

// CHECK: awaited ({{.*}}): race proved, divergence proved, bounds proved
kernel void awaited(global int *data, int rounds) {
  local int tile[16];
  global int *mine = data + 16 * get_group_id(0);
  for (int round = 0; round < rounds; ++round) {
    event_t in = async_work_group_copy(tile, mine, 16, 0);
    wait_group_events(1, &in);
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[get_local_id(0)] += 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t out = async_work_group_copy(mine, tile, 16, 0);
    wait_group_events(1, &out);
  }
}

// CHECK: strided ({{.*}}): race proved
kernel void strided(global int *columns) {
  local int tile[16];
  event_t done = async_work_group_strided_copy(columns + get_group_id(0), tile, 16, 4, 0);
  wait_group_events(1, &done);
}

// Devices differ in whether the wait alone is enough.
// CHECK: only_awaited ({{.*}}): race unknown
kernel void only_awaited(global const int *in, global int *out) {
  local int tile[16];
  event_t done = async_work_group_copy(tile, in, 16, 0);
  wait_group_events(1, &done);
  out[get_global_id(0)] = tile[0];
}

// CHECK: own_source ({{.*}}): race {{.*}}, divergence violated
kernel void own_source(global const int *in) {
  local int tile[16];
  event_t done = async_work_group_copy(tile, in + get_local_id(0), 16, 0);
  wait_group_events(1, &done);
}

// A barrier does not wait for a copy.
// CHECK: not_awaited ({{.*}}): race violated
kernel void not_awaited(global const int *in, global int *out) {
  local int tile[16];
  event_t done = async_work_group_copy(tile, in, 16, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[0];
  wait_group_events(1, &done);
}

// CHECK: wrong_event ({{.*}}): race violated
kernel void wrong_event(global const int *in, global int *out) {
  local int first[16], second[16];
  event_t events[2] = {async_work_group_copy(first, in, 16, 0), async_work_group_copy(second, in, 16, 0)};
  wait_group_events(1, events);
  out[get_global_id(0)] = first[0] + second[0];
}

// Nor does a wait order the work-items' own accesses.
// CHECK: no_barrier ({{.*}}): race violated
kernel void no_barrier(global const int *in, global int *out, int rounds) {
  local int tile[16];
  for (int round = 0; round < rounds; ++round) {
    event_t done = async_work_group_copy(tile, in, 16, 0);
    wait_group_events(1, &done);
    out[get_global_id(0)] += tile[0];
  }
}

// CHECK: too_long ({{.*}}): race proved, divergence proved, bounds violated
kernel void too_long(global const int *in) {
  local int tile[16];
  event_t done = async_work_group_copy(tile, in, 17, 0);
  wait_group_events(1, &done);
}
