//! Calls with arbitrary arguments give a shader or an error, and never a panic.

use dxpack::builder::high::{Body, Expr, Intrinsic, Lookup, Place, WaveOp};
use dxpack::builder::{Atomic, Binary, Compare, Op};
use dxpack::info::ScalarType::{self, *};
use dxpack::info::{
    Binding, DataType, MatrixOrder, Resource, ResourceKind, SamplerKind, ShaderFlags,
};
use proptest::prelude::Rng;
use proptest::test_runner::{TestRng, TestRunner};

use super::{input, keep, output, shader};
use crate::builder::compute;

const SCALARS: [ScalarType; 9] = [F32, F32, U32, U32, I32, Bool, F16, F64, U64];

struct Chooser<'a, 'm> {
    f: &'a Body<'m>,
    random: &'a mut TestRng,
    /// Most values of a shader have this type, so that many calls get past their checks.
    usual: DataType,
}

impl Chooser<'_, '_> {
    fn below(&mut self, bound: u32) -> u32 {
        self.random.next_u32() % bound
    }

    fn among<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.next_u32() as usize % choices.len()]
    }

    fn any_type(&mut self) -> DataType {
        let scalar = self.among(&SCALARS);
        match self.below(9) {
            0..=2 => scalar.into(),
            3..=5 => DataType::Vector(scalar, 1 + self.below(5)),
            6 => DataType::matrix(
                scalar,
                1 + self.below(4),
                1 + self.below(4),
                MatrixOrder::ColumnMajor,
            ),
            7 => DataType::array(self.any_type(), 1 + self.below(6)).unwrap(),
            _ => {
                let members = Vec::from_iter(
                    (0..self.below(3)).map(|at| (format!("m{at}"), self.any_type())),
                );
                DataType::structure("S", members).unwrap()
            }
        }
    }

    fn ty(&mut self) -> DataType {
        if self.below(5) == 0 { self.any_type() } else { self.usual.clone() }
    }

    fn index(&mut self) -> Expr {
        match self.below(2) {
            0 => self.below(2).into(),
            _ => self.f.buffer_at(input(self.f), U32, 0).into(),
        }
    }

    fn place(&mut self) -> Place {
        let (f, ty, name) = (self.f, self.ty(), format!("shared{}", self.random.next_u32()));
        let whole = match self.below(5) {
            0 => f.variable_with(f.zero(ty)),
            1 => f.group_shared(&name, ty),
            2 => f.group_shared_payload(&name, ty),
            3 => f.buffer_at(f.bind(Resource::constant_buffer(4096).named("constants")), ty, 0),
            _ => f.buffer_at(output(f), ty, 0),
        };
        if self.below(4) == 0 { f.element(whole, self.index()) } else { whole }
    }

    fn value(&mut self) -> Expr {
        match self.below(8) {
            0 => self.among(&[
                1.into(),
                0.5.into(),
                true.into(),
                input(self.f).into(),
                Expr::UNDEFINED,
            ]),
            1 => self.f.zero(self.ty()),
            _ => self.place().into(),
        }
    }

    fn values(&mut self) -> Vec<Expr> {
        (0..=self.below(3)).map(|_| self.value()).collect()
    }

    fn call(&mut self) -> Expr {
        use Intrinsic::*;
        let f = self.f;
        let intrinsics = [
            Abs,
            All,
            Atan2,
            Clamp,
            Cross,
            Determinant,
            Distance,
            Dot,
            Dst,
            FirstBitHigh,
            Fmod,
            Frexp,
            Inverse,
            IsNan,
            Ldexp,
            Length,
            Lit,
            Modf,
            Msad4,
            Mul,
            Normalize,
            Pow,
            Refract,
            Sign,
            Step,
            Transpose,
        ];
        match self.below(16) {
            0 => f.binary(
                self.among(&[Binary::Add, Binary::Rem, Binary::Shr, Binary::And]),
                self.value(),
                self.value(),
            ),
            1 => f.select(
                f.compare(Compare::Lt, self.value(), self.value()),
                self.value(),
                self.value(),
            ),
            2 => f.convert(self.value(), self.among(&SCALARS)),
            3 => f.bitcast(self.value(), self.among(&SCALARS)),
            4 => f.index(f.splat(self.ty(), self.value()), self.index()),
            5 => f.construct(self.ty(), self.values()),
            6 => f.op(self.among(Op::ALL), self.values()),
            7 => f.map(self.among(Op::ALL), self.values()),
            8 => f.atomic(Atomic::Exchange, self.place(), self.value()),
            9 => f.wave_reduce(self.among(&[WaveOp::Min, WaveOp::Or]), self.value()),
            10 => {
                let kind = self.among(&[ResourceKind::Texture2D, ResourceKind::TextureCube]);
                let texture = f.bind(Resource::srv(kind).at(Binding::single(1, 0)));
                let sampler = f.bind(Resource::sampler(SamplerKind::Default));
                f.sample(
                    texture,
                    sampler,
                    self.value(),
                    Lookup::new().gradients(self.value(), self.value()),
                )
            }
            11 | 12 => {
                let place = self.place();
                f.store(place, self.value());
                f.load(place)
            }
            _ => f.intrinsic(self.among(&intrinsics), self.values()),
        }
    }
}

#[test]
fn no_call_panics_and_what_is_accepted_is_well_formed() {
    let (mut runner, mut accepted) = (TestRunner::deterministic(), 0);
    let rounds = std::env::var("DXPACK_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let info = compute([2, 6, 9][round % 3]).with_flags(ShaderFlags::NATIVE_LOW_PRECISION);
        let result = shader(info, round % 2 == 0, |f| {
            let mut chooser = Chooser { f, random: runner.rng(), usual: F32.into() };
            chooser.usual = chooser.any_type();
            keep(f, chooser.call());
        });
        match result {
            Ok(_) => accepted += 1,
            Err(error) => {
                assert!(!error.message().contains("Bitcode."), "{error}")
            }
        }
    }
    assert!(accepted > rounds / 10, "{accepted}");
}
