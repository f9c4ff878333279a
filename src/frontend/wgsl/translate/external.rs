//! External textures: one plane of RGBA, or two or three of YCbCr, and a constant buffer that says
//! how to crop, turn and convert them. Its members are those of naga's `NagaExternalTextureParams`.

use super::{ExternalTexture, Translator, uint};
use crate::builder::high::{Expr, Intrinsic, Lookup};
use crate::builder::{Compare, Handle};
use crate::frontend::vulkan::{float, math};
use crate::info::ScalarType::{F32, U32};

impl Translator<'_> {
    /// A size of zero in the parameters stands for that of the first plane.
    pub(super) fn external_size(&self, texture: &ExternalTexture) -> Expr {
        let (f, size) = (&self.f, self.parameter(texture, "size"));
        let is_given = f.intrinsic(Intrinsic::Any, [f.compare(Compare::Ne, size, uint(0))]);
        f.select(is_given, size, f.dimensions(texture.planes[0], uint(0)))
    }

    pub(super) fn sample_external(
        &self,
        texture: &ExternalTexture,
        sampler: Handle,
        at: Expr,
    ) -> Expr {
        let (f, matrix) = (&self.f, self.parameter(texture, "sample_transform"));
        let transformed = |point: Expr| math::product(f, matrix, f.vector([point, float(1.0)]));
        let corners = [0.0, 1.0].map(|edge| transformed(f.vector([float(edge); 2])));
        let bounds = [Intrinsic::Min, Intrinsic::Max].map(|pick| f.intrinsic(pick, corners));
        let at = transformed(at);
        self.external_color(texture, &|plane| self.sample_within(plane, sampler, at, bounds))
    }

    pub(super) fn load_external(&self, texture: &ExternalTexture, at: Expr) -> Expr {
        let (f, matrix) = (&self.f, self.parameter(texture, "load_transform"));
        let last = f.sub(self.external_size(texture), uint(1));
        let at = f.convert(f.intrinsic(Intrinsic::Min, [f.convert(at, U32), last]), F32);
        let at =
            f.intrinsic(Intrinsic::Round, [math::product(f, matrix, f.vector([at, float(1.0)]))]);
        let size = |plane| f.convert(f.dimensions(plane, uint(0)), F32);
        self.external_color(texture, &|plane| {
            // The planes of chroma may be smaller than the first.
            let at = match plane == texture.planes[0] {
                true => at,
                false => f.div(f.mul(at, size(plane)), size(texture.planes[0])),
            };
            f.load_texel(plane, f.convert(at, U32), Lookup::new().level(uint(0)))
        })
    }

    fn parameter(&self, texture: &ExternalTexture, name: &str) -> Expr {
        self.f.load(self.f.field(texture.parameters, name))
    }

    /// Reads as many planes as there are, and gives RGBA.
    fn external_color(&self, texture: &ExternalTexture, read: &dyn Fn(Handle) -> Expr) -> Expr {
        let (f, planes) = (&self.f, self.parameter(texture, "num_planes"));
        let first = read(texture.planes[0]);
        let color = f.variable_with(first);
        f.begin_if(f.compare(Compare::Ne, planes, uint(1)));
        let second = read(texture.planes[1]);
        let red_difference = f.variable_with(f.swizzle(second, "y"));
        f.begin_if(f.compare(Compare::Ne, planes, uint(2)));
        f.store(red_difference, f.swizzle(read(texture.planes[2]), "x"));
        f.end_if();
        let ycbcr =
            [f.swizzle(first, "x"), f.swizzle(second, "x"), f.load(red_difference), float(1.0)];
        let encoded =
            math::product(f, self.parameter(texture, "yuv_conversion_matrix"), f.vector(ycbcr));
        f.store(
            color,
            f.vector([self.convert_gamut(texture, f.swizzle(encoded, "xyz")), float(1.0)]),
        );
        f.end_if();
        f.load(color)
    }

    /// Undoes the source's transfer function, changes the primaries, and applies the destination's.
    /// Each function is `k * x` below `b`, and `a * x^(1/g) - (a - 1)` from there.
    fn convert_gamut(&self, texture: &ExternalTexture, encoded: Expr) -> Expr {
        let f = &self.f;
        let coefficients = |name| {
            let function = self.parameter(texture, name);
            ["a", "b", "g", "k"].map(|coefficient| f.member(function, coefficient))
        };
        let power = |base: Expr, exponent: Expr| f.intrinsic(Intrinsic::Pow, [base, exponent]);
        let [a, b, g, k] = coefficients("src_tf");
        let curved = power(f.div(f.add(encoded, f.sub(a, float(1.0))), a), g);
        let linear =
            f.select(f.compare(Compare::Lt, encoded, f.mul(k, b)), f.div(encoded, k), curved);

        let linear = math::product(f, self.parameter(texture, "gamut_conversion_matrix"), linear);
        let [a, b, g, k] = coefficients("dst_tf");
        let curved = f.sub(f.mul(a, power(linear, f.div(float(1.0), g))), f.sub(a, float(1.0)));
        f.select(f.compare(Compare::Lt, linear, b), f.mul(k, linear), curved)
    }
}
