--- !dxcontainer
Header:
  Hash: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
  Version: { Major: 1, Minor: 0 }
  PartCount: 1
Parts:
  - Name: RTS0
    Size: 232
    RootSignature:
      Version: 1
      NumRootParameters: 3
      NumStaticSamplers: 2
      AllowStreamOutput: true
      Parameters:
        - ParameterType: Constants32Bit
          ShaderVisibility: Hull
          Constants: { ShaderRegister: 1, RegisterSpace: 2, Num32BitValues: 3 }
        - ParameterType: UAV
          ShaderVisibility: Domain
          Descriptor: { ShaderRegister: 4, RegisterSpace: 5 }
        - ParameterType: DescriptorTable
          ShaderVisibility: Geometry
          Table:
            NumRanges: 2
            Ranges:
              - RangeType: SRV
                NumDescriptors: 6
                BaseShaderRegister: 7
                RegisterSpace: 8
                OffsetInDescriptorsFromTableStart: 9
              - RangeType: CBuffer
                NumDescriptors: -1
                BaseShaderRegister: 10
                RegisterSpace: 11
                OffsetInDescriptorsFromTableStart: 20
      Samplers:
        - Filter: ComparisonMinMagMipLinear
          AddressU: Mirror
          AddressV: Clamp
          AddressW: Border
          MipLODBias: -1.25
          MaxAnisotropy: 7
          ComparisonFunc: Greater
          BorderColor: OpaqueBlack
          MinLOD: 0.5
          MaxLOD: 9.75
          ShaderRegister: 12
          RegisterSpace: 13
          ShaderVisibility: Pixel
        - Filter: MinMagMipPoint
          AddressU: Border
          AddressV: MirrorOnce
          AddressW: Wrap
          MipLODBias: 3
          MaxAnisotropy: 0
          ComparisonFunc: Never
          BorderColor: OpaqueWhiteUint
          MinLOD: 1.5
          MaxLOD: 2.5
          ShaderRegister: 14
          RegisterSpace: 15
          ShaderVisibility: Mesh
...
