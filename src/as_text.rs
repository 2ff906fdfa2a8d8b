//! The engine's types in JSON: most as the text that a user would type for them.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{
    arena::{sprt::Sprt, time_control::TimeControl},
    game::{Color, Point, Rule, Size},
    shard::Shard,
};

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

as_text!(Color, Rule, Shard, Size, Sprt, TimeControl);

/// `[x, y]`. Reading one back takes a board to check it against.
impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.x(), self.y()].serialize(serializer)
    }
}
