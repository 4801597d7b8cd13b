// RUN: sheath spaces %s | FileCheck %s --implicit-check-not=variant
struct view {
  int size;
  float *data;
};
struct halves {
  float *low, *high;
};
struct node {
  node *next;
  float value;
};
__shared__ float *cursor;

// CHECK: :[[@LINE+3]]: scale(a: 'a, s: 'b)
// CHECK-NEXT: called as (a: global, s: constant)
// CHECK-NEXT: called as (a: shared, s: local)
__device__ float scale(const float *a, const float *s) { return *a * *s; }

// CHECK-NEXT: at(v.data: 'a) -> 'a
// CHECK-NEXT: called as (v.data: global) -> global
// CHECK-NEXT: called as (v.data: shared) -> shared
__device__ float *at(view v, int i) { return v.data + i; }

// CHECK-NEXT: swapped(a: 'a, b: 'b) -> {low: 'b, high: 'a}
// CHECK-NEXT: called as (a: global, b: shared) -> {low: shared, high: global}
__device__ halves swapped(float *a, float *b) { return {b, a}; }

// CHECK-NEXT: point(v: 'a, p: 'b) sets v->data: 'b
// CHECK-NEXT: called as (v: local, p: shared) sets v->data: shared
__device__ void point(view *v, float *p) { v->data = p; }

// CHECK-NEXT: deep(ppp: 'a, *ppp: 'b, **ppp: 'c) -> 'c
// CHECK-NEXT: called as (ppp: local, *ppp: local, **ppp: shared) -> shared
__device__ float *deep(float ***ppp) { return **ppp; }

// CHECK-NEXT: to_integer(p: 'a) -> 'a
// CHECK-NEXT: called as (p: shared) -> shared
__device__ unsigned long to_integer(float *p) { return (unsigned long)p; }

// CHECK-NEXT: aligned(address: 'a) -> 'a
// CHECK-NEXT: called as (address: shared) -> shared
__device__ float *aligned(unsigned long address, unsigned long gap) { return (float *)((address + gap + 15) & ~15UL); }

// CHECK-NEXT: last(list: 'a, list->next: 'b) -> 'a | 'b
// CHECK-NEXT: called as (list: global, list->next: global) -> global
__device__ node *last(node *list) {
  while (list->next)
    list = list->next;
  return list;
}

// CHECK-NEXT: take(cursor: 'a) -> 'a sets cursor: 'a
// CHECK-NEXT: called as (cursor: shared) -> shared sets cursor: shared
__device__ float *take() { return cursor++; }

// CHECK-NEXT: unused(a: 'a) -> 'a
__device__ float *unused(float *a, bool wanted) { return wanted ? a : nullptr; }

__constant__ float factor;

// CHECK-NEXT: :[[@LINE+2]]: kernel run(out: global, given.data: global, list: global)
// CHECK-NEXT: accesses with one space: [[ALL:[0-9]+]] of [[ALL]]
__global__ void run(float *out, view given, node *list) {
  __shared__ float tile[64];
  float own = 2, *p = tile, **pp = &p;
  view near;
  point(&near, tile);
  cursor = tile;
  const halves both = swapped(out, tile);
  *both.high = scale(out, &factor) + scale(tile, &own) + *at(given, 1) + *at(near, 2) + *both.low + *deep(&pp) +
               *aligned(to_integer(tile), given.size) + last(list)->value + *take();
}
