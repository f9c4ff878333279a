--- !dxcontainer
Header:
  Hash: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
  Version: { Major: 1, Minor: 0 }
  PartCount: 1
Parts:
  - Name: RTS0
    Size: 80
    RootSignature:
      Version: 3
      NumRootParameters: 0
      NumStaticSamplers: 1
      AllowStreamOutput: true
      Parameters: []
      Samplers:
        - Filter: MinMagMipPoint
          AddressU: Clamp
          AddressV: Border
          AddressW: Clamp
          MipLODBias: 0
          MaxAnisotropy: 0
          ComparisonFunc: Never
          BorderColor: TransparentBlack
          MinLOD: 0
          MaxLOD: 0
          ShaderRegister: 16
          RegisterSpace: 17
          ShaderVisibility: All
          SAMPLER_FLAG_NON_NORMALIZED_COORDINATES: true
...
