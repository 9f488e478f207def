//! The driver: it hands out slices and turns, and takes in the replies.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoint;
use super::roster::{Roster, Seat};
use super::slices::{Key, Part, Slices, State};
use super::standing::Standing;
use super::wire::{Context, Order, Parcel, Reply, Slice, Stop, Task};
use crate::base::error::Error;
use crate::base::text::{counted, some_of};
use crate::evidence::run::{Ending, RunRecord};
use crate::runs::campaign::SLICE;
use crate::runs::campaign::pulse::Pulse;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::store::{FINDINGS, name_of};

/// Slices grow longer with the cluster, so that one driver can feed it.
const TIME_PER_AGENT: Duration = Duration::from_millis(20);
/// How far a check may run ahead of its slowest slice.
const SLICES_PER_AGENT: usize = 8;
/// How long a reply may take to come, once its agent has stopped waiting for the engine.
const LAG: Duration = Duration::from_secs(10);

pub struct Driver<'a> {
    pub gate: &'a Gate,
    pub ledger: &'a Ledger,
    pub roster: Roster<'a>,
    pub slices: Slices,
    pub standing: Standing,
    /// A check has the first, and a campaign the second.
    pub checkpoint: Option<Checkpoint>,
    pub campaign: Option<&'a Pulse<'a>>,
}

impl Driver<'_> {
    pub fn check(&mut self) -> Result<(), Error> {
        self.standing.publish(&self.gate.out, &mut self.ledger.book())?;
        self.move_to(self.standing.at)?;
        let ended = self.drive();
        match ended {
            Ok(_) => self.checkpoint.iter().for_each(Checkpoint::discard),
            Err(_) => self.save_checkpoint(),
        }
        ended.map(drop)
    }

    /// Says whether every stage has had all its cases.
    pub fn drive(&mut self) -> Result<bool, Error> {
        let mut last_look = Instant::now();
        loop {
            self.settle()?;
            if self.gate.fail_fast && !self.standing.findings.is_empty() {
                let mut book = self.ledger.book();
                (book.run.ending, book.untriaged) = (Ending::FailedFast, Vec::new());
                return self.standing.publish(&self.gate.out, &mut book).map(|()| false);
            }
            let is_spent = self.slices.courses.iter().all(|course| course.next == course.end);
            if self.is_time_up() {
                let is_owed = |key: &Key, part: &Part| part.is_suspect || *key < Key::Slice(0, 0);
                self.slices
                    .parts
                    .retain(|key, part| part.state != State::Waiting || is_owed(key, part));
            }
            if self.slices.parts.is_empty() && (is_spent || self.is_time_up())
                || self.campaign.is_some_and(Pulse::has_stopped)
            {
                self.roster.dismiss();
                return Ok(is_spent);
            }
            if self.campaign.is_some_and(|pulse| pulse.is_overdue(LAG)) {
                let busy = some_of(self.roster.busy());
                return Err(Error::Unverified(format!(
                    "the campaign's time ran out while it was waiting for {busy}"
                )));
            }
            self.hand_out()?;
            if self.checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
                self.save_checkpoint();
            }
            for (key, outcome) in self.roster.listen()? {
                match outcome {
                    Ok(reply) => self.receive(key, reply)?,
                    Err(why) => self.slices.lose(key, &why, self.gate.shard)?,
                }
            }
            let (agents, waited) =
                (self.roster.fit(), std::mem::replace(&mut last_look, Instant::now()).elapsed());
            // Time with no engine at work is no part of a campaign.
            self.campaign
                .iter()
                .filter(|_| agents == 0)
                .for_each(|pulse| *pulse.start.lock() += waited);
            self.gate.progress.doing(&match self.slices.first_in(State::InTurn) {
                _ if agents == 0 => "waiting for workers".to_owned(),
                Some(_) => {
                    format!("{}, one of them examining failures", counted(agents as u64, "engine"))
                }
                None => counted(agents as u64, "engine"),
            });
        }
    }

    fn is_time_up(&self) -> bool {
        self.campaign.is_some_and(|pulse| pulse.left().is_zero())
    }

    fn save_checkpoint(&mut self) {
        self.checkpoint.iter_mut().for_each(|it| it.save(&self.standing, &mut self.ledger.book()));
    }

    /// How long a slice should take.
    fn slice_time(&self) -> Duration {
        let usual = SLICE.max(TIME_PER_AGENT * self.roster.fit() as u32);
        self.campaign.map_or(usual, |pulse| pulse.slice(self.slices.courses.len(), usual))
    }

    /// Gives the turn to whoever is next, and a slice to each agent that is free.
    fn hand_out(&mut self) -> Result<(), Error> {
        let first = self.slices.parts.first_key_value().map(|(key, part)| (*key, part.state));
        let is_anyones = self.campaign.is_some()
            && matches!(first, Some((Key::Slice(..), _)))
            && self.slices.first_in(State::InTurn).is_none();
        let holder = self
            .slices
            .first_in(State::Held)
            .filter(|&key| is_anyones || first == Some((key, State::Held)));
        if let Some((key, seat)) = holder.zip(self.roster.with(holder)) {
            self.send(&seat, key)?;
        }
        // With every agent holding a later slice, the first would never be done.
        let is_stuck = matches!(first, Some((_, State::Waiting)))
            && self.roster.with(None).is_none()
            && [State::Out, State::InTurn]
                .iter()
                .all(|&state| self.slices.first_in(state).is_none());
        if let Some((key, part)) =
            self.slices.parts.iter_mut().rfind(|(_, it)| is_stuck && it.state == State::Held)
        {
            part.start_over();
            self.roster.release(*key, false);
        }
        while let Some(seat) = self.roster.with(None) {
            let (agents, mut parts) = (self.roster.fit(), self.slices.parts.iter().enumerate());
            let is_ready = |(place, (key, part)): &(_, (&Key, &Part))| {
                part.state == State::Waiting && (*place == 0 || matches!(key, Key::Slice(..)))
            };
            let has_room =
                self.slices.parts.len() < SLICES_PER_AGENT * agents && !self.is_time_up();
            let waiting = parts.find(is_ready).map(|(_, (key, _))| *key);
            let Some(key) = waiting.or_else(|| has_room.then(|| self.slices.cut(agents))?) else {
                break;
            };
            self.send(&seat, key)?;
        }
        if let Some(cursor) = &mut self.ledger.book().cursor {
            cursor.next.extend(
                self.slices.courses.iter().map(|course| (course.stage.kind.clone(), course.next)),
            );
        }
        Ok(())
    }

    fn send(&mut self, seat: &Seat, key: Key) -> Result<(), Error> {
        let (close_in, mut parcels) = (2 * self.slice_time(), Vec::new());
        let part = self.slices.parts.get_mut(&key).expect("it was chosen just now");
        let time_left = self.campaign.map(Pulse::until_overdue);
        let mut context =
            Context { time_left, is_hopeless: self.standing.patience.is_hopeless, compared: 0 };
        let task = match key {
            Key::Known => Task::RunKnown,
            Key::RetestFirst | Key::RetestLast => {
                self.gate.owe_saved_cases(self.ledger, |_| true)?;
                let saved = self.ledger.book().earlier.saved.clone();
                let files =
                    saved.0.keys().map(|name| format!("{FINDINGS}/{}", name_of(name.as_ref())));
                parcels.extend(
                    files.flat_map(|path| Parcel::of(path.clone(), &self.gate.out.join(path))),
                );
                Task::Retest {
                    saved,
                    time: self.campaign.map_or(Duration::MAX, Pulse::for_saved_cases),
                }
            }
            Key::Slice(stage, start) => {
                let kind = &self.slices.courses[stage].stage.kind;
                let compared = |run: &RunRecord| run.tally(kind).map_or(0, |it| it.compared);
                context.compared = compared(&self.ledger.book().run)
                    + part.reply.as_ref().map_or(0, |it| compared(&it.record));
                let variety =
                    self.standing.census.get(kind).map(|it| it.variety.clone()).unwrap_or_default();
                let call_off_in = self.campaign.filter(|_| !part.is_suspect).map(Pulse::left);
                match part.state {
                    State::Held => Task::SortOut,
                    _ => Task::Compare(Slice {
                        stage,
                        numbers: start..part.end,
                        close_in,
                        call_off_in,
                        variety,
                        pool: None,
                    }),
                }
            }
        };
        part.state = if matches!(task, Task::Compare(_)) { State::Out } else { State::InTurn };
        part.version = self.standing.version;
        let order = Order { task, parcels, memory: None, context };
        self.roster.send(
            seat,
            key,
            order,
            (self.standing.version, &self.standing.memory),
            part.pool.as_ref(),
        );
        Ok(())
    }

    fn receive(&mut self, key: Key, mut reply: Reply) -> Result<(), Error> {
        let Some(state) = self.slices.parts.get(&key).map(|part| part.state) else {
            self.roster.release(key, reply.error.is_some());
            return Ok(());
        };
        let has_failures = !reply.untriaged.is_empty();
        self.keep_failures(&mut reply)?;
        match (reply.error.clone(), key) {
            (error, _) if state == State::InTurn => {
                self.roster.release(key, error.is_some());
                if error.is_some() {
                    // The turn is recorded as far as it came, and a resume would take it for done.
                    self.checkpoint.take().iter().for_each(Checkpoint::discard);
                }
                self.commit(key, Some(reply))?;
                return error.map_or(Ok(()), |error| Err(error.error()));
            }
            // Another machine may do better.
            (Some(Stop::Unverified(why)), _) if !has_failures => {
                self.roster.release(key, true);
                return self.slices.lose(key, &why, self.gate.shard);
            }
            (Some(error), _) => return Err(error.error()),
            (None, Key::Slice(course, _)) => {
                self.slices.pace(course, &reply.compared, self.slice_time());
                self.slices.split(key, reply.compared.done);
                self.slices.courses[course]
                    .pool
                    .iter_mut()
                    .try_for_each(|it| it.learn(&mut reply.compared, self.ledger))?;
            }
            (None, _) => {}
        }
        self.campaign.inspect(|pulse| _ = pulse.pairs.fetch_max(reply.compared.pairs, Relaxed));
        let part = self.slices.parts.get_mut(&key).expect("it was there just now");
        part.state = match &reply.compared {
            it if it.is_held => State::Held,
            it if it.done == 0 => State::Waiting,
            _ => State::Done,
        };
        if part.state != State::Held {
            self.roster.release(key, false);
        }
        part.reply = (part.state != State::Waiting).then(|| reply.into());
        Ok(())
    }

    /// Puts a reply's files on disk, and its new failures in the record, whether it counts or not.
    fn keep_failures(&mut self, reply: &mut Reply) -> Result<(), Error> {
        let (out, mut book) = (&self.gate.out, self.ledger.book());
        let mut new = Vec::new();
        for mut seen in reply.untriaged.drain(..) {
            // Every agent may well see a new bug at once.
            if book.untriaged.iter().any(|it| {
                it.kind == seen.kind
                    && seen.signatures.iter().all(|ours| it.has_symptom(&ours.symptom))
            }) {
                let files =
                    [seen.file_names(), seen.page.iter().map(|it| name_of(it)).collect()].concat();
                reply.parcels.retain(|it| {
                    reply.memory.is_some() || !files.contains(&name_of(it.path.as_ref()))
                });
            } else {
                seen.relocate(&out.join(FINDINGS));
                new.push(seen);
            }
        }
        // A resumed check must know its own files, so they are listed before they are written.
        let cases = Standing::new_cases(&reply.parcels, out);
        if !cases.is_empty() {
            self.standing.made.extend(cases);
            self.checkpoint.iter_mut().for_each(|it| it.save(&self.standing, &mut book));
        }
        drop(book);
        Standing::save(&std::mem::take(&mut reply.parcels), out, self.ledger);
        if new.is_empty() {
            return Ok(());
        }
        self.ledger.book().untriaged.extend(new);
        self.save_checkpoint();
        self.ledger.book().save()
    }

    /// Counts the slices that are done. A check's count in order, and on the findings of their time.
    fn settle(&mut self) -> Result<(), Error> {
        loop {
            let is_check = self.campaign.is_none();
            for (key, part) in self
                .slices
                .parts
                .iter_mut()
                .filter(|(_, it)| is_check && it.is_stale(self.standing.version))
            {
                part.start_over();
                self.roster.release(*key, false);
            }
            let first = self.slices.parts.keys().next().copied();
            match self.slices.first_in(State::Done).filter(|&key| !is_check || first == Some(key)) {
                Some(key) => self.commit(key, None)?,
                None => return Ok(()),
            }
        }
    }

    /// Adds what came of the work at `key`, and of its `turn`, to the record.
    fn commit(&mut self, key: Key, turn: Option<Reply>) -> Result<(), Error> {
        let part = self.slices.parts.remove(&key).expect("it was there just now");
        let (stage, done) = match key {
            Key::Slice(course, start) => {
                (Some(&self.slices.courses[course].stage), part.end - start)
            }
            _ => (None, 0),
        };
        let (version, mut book) = (self.standing.version, self.ledger.book());
        for mut reply in part.reply.map(|it| *it).into_iter().chain(turn) {
            reply.announcements.iter().for_each(|news| self.gate.progress.announce(news));
            if matches!(key, Key::RetestFirst | Key::RetestLast) && reply.error.is_none() {
                book.run.owed = std::mem::take(&mut reply.record.owed);
            }
            self.standing.add(reply, stage, &self.gate.out, &mut book);
        }
        self.standing.publish(&self.gate.out, &mut book)?;
        drop(book);
        self.gate.progress.advance(done);
        match key {
            _ if self.campaign.is_some() => return Ok(()),
            Key::Slice(course, _) => self.move_to(Key::Slice(course, part.end))?,
            Key::RetestLast => return Ok(()),
            _ => self.move_to(Key::Slice(0, 0))?,
        }
        if self.standing.version != version {
            self.save_checkpoint();
        }
        Ok(())
    }

    /// Notes that a check has come to `at`, and ends each stage that is done or is to be given up.
    fn move_to(&mut self, mut at: Key) -> Result<(), Error> {
        let mut is_new = !matches!((self.standing.at, at), (Key::Slice(_, from), Key::Slice(_, to)) if from != to);
        while let Key::Slice(number, next) = at {
            let Some(course) = self.slices.courses.get_mut(number) else {
                at = Key::RetestLast;
                break;
            };
            if is_new {
                self.gate.progress.begin(&course.stage.name, Some(course.end));
                self.gate.progress.advance(next);
            }
            let is_whole = next == course.end;
            if !is_whole && self.standing.patience.allowance().is_some() {
                break;
            }
            (at, is_new, course.next) = (Key::Slice(number + 1, 0), true, course.end);
            self.standing.at = at;
            self.standing.has_cut_a_stage |= !is_whole;
            self.standing.patience.end_stage(&course.stage.kind, is_whole, self.ledger)?;
            let later = self.slices.parts.split_off(&at);
            for (key, part) in std::mem::replace(&mut self.slices.parts, later) {
                if part.state == State::Held {
                    self.roster.release(key, false);
                }
            }
        }
        self.standing.at = at;
        if at == Key::Known
            || at == Key::RetestLast && self.gate.is_out_named && !self.standing.has_cut_a_stage
        {
            self.slices.parts.insert(at, Part::default());
        }
        Ok(())
    }
}
