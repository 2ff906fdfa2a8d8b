//! The engine's types in JSON: most as the text that a user would type for them.

use serde::{Serialize, Serializer};

use super::{
    Color, Point, Rule, Size,
    opening::{Action, OpeningRule},
};

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

#[cfg(feature = "workbench")]
pub(crate) use as_text;

as_text!(Action, Color, OpeningRule, Rule, Size);

/// `[x, y]`. Reading one back takes a board to check it against.
impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.x(), self.y()].serialize(serializer)
    }
}
