//! The lines of a simulation's protocol.

use serde::Deserialize;
use serde_json::value::RawValue;
use twinstep_observe::limits::Invalid;

use crate::base::json::{self, exact};
use crate::base::text::one_line;
use crate::kind::case::Frame;
use crate::kind::definition::AnyKind;
use crate::kind::game::request::{Part, Request};

pub fn of_request(kind: &AnyKind, request: &Request) -> String {
    let line = match request {
        Request::Generate(it) => object("generate", &json::to_line(it)),
        Request::Start(setup) => object("start", &setup.to_json()),
        Request::Suggest(seed) => object("suggest", &object("seed", &seed.to_string())),
        Request::Step(inputs) => object("step", &inputs.to_json()),
        Request::Save => object("save", "true"),
        // It goes back as it came.
        Request::Load(saved) => return object("load", saved.typed::<String>()),
        Request::Mirror(part, it) => object("mirror", &of_answer(*part, it)),
        Request::Draw(state) => object("draw", &state.to_json()),
    };
    if kind.is_foreign { exact::to_program(&line).into_owned() } else { line }
}

pub fn of_answer(part: Part, answer: &Frame) -> String {
    object(part.name(), &answer.to_json())
}

fn object(name: &str, value: &str) -> String {
    format!("{{\"{name}\":{value}}}")
}

/// The `part` that an answer holds, or why the simulation refuses.
pub fn parse_answer(
    kind: &AnyKind,
    part: Part,
    line: &str,
) -> Result<Result<Frame, String>, Invalid> {
    let line = if kind.is_foreign { exact::from_program(line) } else { line.into() };
    let mut fields =
        json::fields(&line).map_err(|it| Invalid::new("", json::without_position(&it)))?;
    let why = json::take(&mut fields, "unsupported").map(json::parse::<Option<String>>);
    if let Some(why) = why.transpose().map_err(|it| it.inside("unsupported"))?.flatten() {
        return Ok(Err(one_line(&why, 160)));
    }
    let text = json::take(&mut fields, part.name())
        .ok_or_else(|| Invalid::new(part.name(), "missing"))?
        .get();
    Ok(Ok(match part {
        Part::Saved if kind.is_foreign => Frame::new(exact::to_program(text).into_owned()),
        Part::Saved => Frame::new(text.to_owned()),
        _ => (kind.simulation().parse)(part, text).map_err(|it| it.inside(part.name()))?,
    }))
}

pub fn parse_request(kind: &AnyKind, line: &str) -> Result<Request, Invalid> {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Line<'a> {
        Generate(crate::kind::game::Generate),
        Start(&'a RawValue),
        Suggest {
            seed: u32,
        },
        Step(&'a RawValue),
        Save(serde::de::IgnoredAny),
        Load(&'a RawValue),
        #[serde(borrow)]
        Mirror(Mirrored<'a>),
        Draw(&'a RawValue),
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Mirrored<'a> {
        #[serde(borrow)]
        Setup(&'a RawValue),
        Inputs(&'a RawValue),
        State(&'a RawValue),
    }
    let parse = |part, text: &RawValue| (kind.simulation().parse)(part, text.get());
    let mirror = |part, text| parse(part, text).map(|it| Request::Mirror(part, it));
    match json::parse(&mut serde_json::Deserializer::from_str(line))? {
        Line::Generate(it) => Ok(Request::Generate(it)),
        Line::Start(setup) => parse(Part::Setup, setup).map(Request::Start),
        Line::Suggest { seed } => Ok(Request::Suggest(seed)),
        Line::Step(inputs) => parse(Part::Inputs, inputs).map(Request::Step),
        Line::Save(_) => Ok(Request::Save),
        Line::Load(saved) => parse(Part::Saved, saved).map(Request::Load),
        Line::Mirror(Mirrored::Setup(it)) => mirror(Part::Setup, it),
        Line::Mirror(Mirrored::Inputs(it)) => mirror(Part::Inputs, it),
        Line::Mirror(Mirrored::State(it)) => mirror(Part::State, it),
        Line::Draw(state) => parse(Part::State, state).map(Request::Draw),
    }
}
