#version 450
// collatz.spv is this file through `glslangValidator -V`.
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Numbers { uint numbers[]; };

uint steps(uint number) {
    uint count = 0;
    while (true) {
        if (number == 1) return count;
        number = number % 2 == 0 ? number / 2 : number * 3 + 1;
        count++;
    }
    return count;
}

void main() { numbers[gl_GlobalInvocationID.x] = steps(numbers[gl_GlobalInvocationID.x]); }
