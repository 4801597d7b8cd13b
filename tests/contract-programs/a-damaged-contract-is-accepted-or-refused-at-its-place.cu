// RUN: timeout 300 contract-fuzz %s 1 4000 6 | FileCheck %s
// CHECK: {{[1-9][0-9]*}} accepted, {{[1-9][0-9]*}} refused, 0 failed

/*@ requires from <= to; decreases to - from;
    pure int sum(const int *a, int from, int to) = from < to ? sum(a, from, to - 1) + a[to - 1] : 0; @*/

/*@ given int limit; yields int old; requires Perm(p, write) ** *p < limit;
    ensures PointsTo(p, 1, \old(*p) + 1) ** \result == old; @*/
__device__ int bump(int *p) {
  //@ ghost old = *p;
  return (*p)++;
}

/*@ context_everywhere n > 0 && 0 <= \ltid < blockDim.x;
    kernel_invariant total[0] >= 0;
    context \pointer(in, n, 1\(2 * n)) ** (\gtid < n ==> Perm({: out[\gtid] :}, n > 1 ? write : 1\2 + 1/2));
    kernel_ensures (\forall int i = 0 .. n, j; 0 <= j && j < i; (\let int d = i - j; out[i] > d)) <==>
                   (\exists int k; k < \pointer_length(in); in[k] == 'x'); @*/
__global__ void kernel(const int *in, int *out, int *total, int n) {
  __shared__ int tile[64];
  //@ ghost int seen = 0;
  //@ loop_invariant (\forall* int k; 0 <= k && k < round; Perm(&in[k], read)) ** seen == sum(in, 0, round);
  for (int round = 0; round < n; ++round) {
    bump(out) /*@ given { limit = n } yields { seen = old } @*/;
    //@ requires Perm(&tile[threadIdx.x], write); ensures Value(tile[get_local_id(0) ^ 1]);
    __syncthreads();
    //@ ghost if (seen > 0) { seen = 1; } else seen = 2;
  }
  //@ assert tile[0] == 0; assume n < 9;
}

struct job {
  int *data;
  int size;
};

//@ requires work.size > 0 && work.data != 0; ensures work.data[0] == \old(work.data[0]);
void run(job work) {
  //@ loop_invariant (\forall int k = 0 .. step; work.data[k] >= 0);
  for (int step = 0; step < work.size; ++step)
    kernel<<<1, 64>>>(work.data, work.data, work.data, work.size);
  //@ assert work.data[1] == 2;
}
