int first_set(global const int *flags) {
  int index = 0;
  if (flags[0] != 0)
    goto done;
  index = 1;
done:
  return index;
}

kernel void early(constant int *unused) {
  if (get_local_id(0) == 0)
    goto end;
end:;
}

int twice(int value) {
  if (value < 0)
    goto negative;
  return 2;
negative:
  return 0;
}

kernel void left(void) { twice(1); }
kernel void right(void) { twice(2); }
