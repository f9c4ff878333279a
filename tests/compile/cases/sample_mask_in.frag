// Right: an invocation that runs for one sample sees only that sample's bit.
// listing: @dx.op.sampleIndex
// listing: = shl i32 1, %
// listing: = and i32 %
#version 450
layout(location = 0) sample in float shade;
layout(location = 0) out float color;
void main() { color = shade * float(gl_SampleMaskIn[0]); }
