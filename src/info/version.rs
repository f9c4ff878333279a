//! Versions written `major.minor`.

/// Declares a `major.minor` pair that prints, parses and goes into JSON as that text.
macro_rules! version {
    ($(#[$meta:meta])* $type:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(into = "String", try_from = "String")]
        pub struct $type {
            major: u32,
            minor: u32,
        }

        impl $type {
            /// The version `major.minor`.
            pub const fn new(major: u32, minor: u32) -> Self {
                Self { major, minor }
            }

            /// The number before the point.
            pub const fn major(self) -> u32 {
                self.major
            }

            /// The number after the point.
            pub const fn minor(self) -> u32 {
                self.minor
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}.{}", self.major, self.minor)
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let parse = |(major, minor): (&str, &str)| {
                    Some(Self::new(major.parse().ok()?, minor.parse().ok()?))
                };
                text.split_once('.').and_then(parse).ok_or_else(|| {
                    $crate::Error::invalid(format!("{text:?} is not a version"))
                        .with_help("write it as major.minor")
                })
            }
        }

        impl TryFrom<String> for $type {
            type Error = $crate::Error;

            fn try_from(text: String) -> $crate::Result<Self> {
                text.parse()
            }
        }

        impl From<$type> for String {
            fn from(version: $type) -> Self {
                version.to_string()
            }
        }
    };
}
pub(super) use version;

version! {
    /// A shader model, such as 6.6.
    ShaderModel
}

version! {
    /// A version of DXIL, such as 1.6.
    DxilVersion
}

impl ShaderModel {
    /// `lib_6_x`, for libraries that are linked before they are used.
    pub const OFFLINE: Self = Self::new(6, 15);
    pub(crate) const OLDEST: Self = Self::new(6, 0);
    /// From it on, `annotateHandle` describes each handle.
    pub(crate) const ANNOTATED_HANDLES: Self = Self::new(6, 6);
    /// From it on, code computes on whole vectors.
    pub(crate) const NATIVE_VECTORS: Self = Self::new(6, 9);
    pub(crate) const NEWEST_RELEASED: Self = Self::new(6, 9);
    pub(crate) const NEWEST: Self = Self::new(6, 10);

    pub(crate) fn is_preview(self) -> bool {
        self > Self::NEWEST_RELEASED && self != Self::OFFLINE
    }

    pub(crate) fn dxil_version(self) -> DxilVersion {
        let model = if self == Self::OFFLINE { Self::NEWEST_RELEASED } else { self };
        DxilVersion::new(1, model.minor)
    }
}
