mod intrinsics;
pub mod random;
mod samples;

use dxpack::info::ShaderModel;

/// Resources are reached in another way from 6.6 on, so everything runs at both.
const MODELS: [ShaderModel; 2] = [ShaderModel::new(6, 0), ShaderModel::new(6, 6)];
