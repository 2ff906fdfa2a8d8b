//! All that stands behind the page: games between players, studies, and the requests and answers
//! that reach them. Storage and thinking are passed in, so the server and the browser's worker are
//! two thin transports around one `Hub`.

pub mod answer;
mod clock;
mod connect4;
mod contest;
mod desk;
mod game;
mod hub;
pub mod job;
pub mod request;
mod sheet;
pub mod store;

pub use hub::{ClientId, Event, Host, Hub};

pub type PlayerId = i64;
pub type TableId = i64;
pub type StudyId = i64;
