int twice_on_device(int value);

int main() { return twice_on_device(21) == 42 ? 0 : 1; }
