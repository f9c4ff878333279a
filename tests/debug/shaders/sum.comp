#version 450
layout(binding = 0) buffer Data { float data[]; };
uint calls = 0;
shared float partial[4];
float weigh(float x, inout vec2 sum) {
    float doubled = x * data[1];
    sum.x += doubled;
    calls++;
    return doubled;
}

layout(local_size_x = 4) in;
void main() {
    uvec3 id = gl_GlobalInvocationID; vec2 sum = vec2(id.xy);
    for (uint i = 0; i < id.y; i++) {
        float weight = weigh(data[i], sum);
        sum.y *= weight;
    }
    partial[id.x] = sum.x;
    data[id.x] = sum.y + partial[id.y] + float(calls);
}
