// dxc: -T lib_6_8
[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(33)]
void deep() {} // error: NodeMaxRecursionDepth is at most 32
