//! One engine's end of a run on a cluster. Its output folder is scratch, and all that it learns goes
//! into its replies.

use std::collections::HashMap;
use std::fs;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::identity::Files;
use super::wire::{Compared, Job, Link, Opening, Order, Outline, Parcel, Reply, Slice, Task};
use crate::base::error::Error;
use crate::base::job::{Progress, after, is_past};
use crate::base::json;
use crate::base::lock::Mutex;
use crate::base::write::remove;
use crate::evidence::run::RunRecord;
use crate::runs::campaign::pool::Pool;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::runs::goal::Goal;
use crate::runs::round::{Backlog, Bounds};
use crate::runs::run::Run;
use crate::runs::stage::Stage;
use crate::store::{FINDINGS, PAGES, name_of};

/// An empty line so often tells the relay that this process has not been stopped.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// Takes orders until the relay has gone. `prepare` makes a gate of a command line.
pub fn work(
    scratch: &Path,
    own: PathBuf,
    prepare: impl FnOnce(&[String]) -> Result<(Gate, Goal), Error>,
) -> Result<(), Error> {
    // The engines end with this process, whatever they are doing.
    let (link, orders) = Link::open(|| std::process::exit(0))?;
    let job: Job = next(&orders)?;
    let post = Arc::new(Post {
        link,
        scratch: scratch.to_owned(),
        folders: job.folders,
        announcements: Mutex::default(),
    });
    let heart = post.clone();
    std::thread::spawn(move || {
        loop {
            heart.link.send(String::new());
            std::thread::sleep(HEARTBEAT);
        }
    });
    let ledger = Arc::new(Ledger::new(|_| String::new(), |_| {}));
    ledger.book().begin(job.record);
    let ended = prepare(&job.args).and_then(|(gate, goal)| {
        post.unpack(&job.parcels)?;
        let known = job.known.iter().map(|path| scratch.join(path)).collect();
        let (gate, post) =
            (Gate { known, ..gate }.out(scratch).jobs(1).progress(post.clone()), post.clone());
        gate.attend(&ledger, move |gate, ledger| {
            let files = Files::of(gate, &own, true);
            let gate = gate.meet_for(&goal)?;
            let (run, stages) = gate.open_stages(&goal, ledger)?;
            Agent { run, stages, pools: HashMap::new(), files }.serve(&post, &orders)
        })
    });
    post.send(&ledger, Reply { error: ended.err().map(Into::into), ..Reply::default() }, &[]);
    Ok(())
}

fn next<T: serde::de::DeserializeOwned>(orders: &Receiver<String>) -> Result<T, Error> {
    let line = orders.recv().map_err(|_| Error::Interrupted)?;
    serde_json::from_str(&line).map_err(|error| Error::input("the driver's order", error))
}

/// The way to the driver.
struct Post {
    link: Link,
    scratch: PathBuf,
    folders: Vec<(String, String)>,
    announcements: Mutex<Vec<String>>,
}

impl Progress for Post {
    fn announce(&self, news: &str) {
        self.announcements.lock().push(news.to_owned());
    }
}

impl Post {
    fn unpack(&self, parcels: &[Parcel]) -> Result<(), Error> {
        parcels.iter().try_for_each(|parcel| {
            let file = self.scratch.join(&parcel.path);
            let made = fs::create_dir_all(file.parent().unwrap_or(&self.scratch));
            made.and_then(|()| fs::write(&file, parcel.bytes())).map_err(Error::io(&file))
        })
    }

    /// Sends `reply` with what has been recorded and saved since the last, but for what was `given`.
    fn send(&self, ledger: &Ledger, mut reply: Reply, given: &[Parcel]) {
        for folder in [FINDINGS, PAGES] {
            for file in fs::read_dir(self.scratch.join(folder))
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| it.path())
            {
                let path = format!("{folder}/{}", name_of(&file));
                let parcel =
                    given.iter().all(|it| it.path != path).then(|| Parcel::of(path, &file));
                match parcel.transpose().and_then(|parcel| remove(&file).map(|()| parcel)) {
                    Ok(parcel) => reply.parcels.extend(parcel),
                    Err(error) => ledger.warn(format!("not saved: {error}")),
                }
            }
        }
        let book = &mut *ledger.book();
        let run = &mut book.run;
        reply.record = RunRecord {
            tallies: take(&mut run.tallies),
            known: take(&mut run.known),
            mended: take(&mut run.mended),
            owed: take(&mut run.owed),
            reran: take(&mut run.reran),
            shortfalls: take(&mut run.shortfalls),
            warnings: take(&mut run.warnings),
            unmet_fields: run.unmet_fields.clone(),
            ..RunRecord::default()
        };
        (reply.answers, reply.untriaged) =
            (take(&mut book.answers).into_iter().collect(), take(&mut book.untriaged));
        reply.announcements = take(&mut self.announcements.lock());
        // Paths are in messages of every sort, and the user knows them by the driver's names.
        let escaped = |text: &str| json::to_line(&text).trim_matches('"').to_owned();
        let renamed = self.folders.iter().fold(
            serde_json::to_string(&reply).unwrap_or_default(),
            |line, (ours, theirs)| {
                line.replace(
                    &escaped(&self.scratch.join(ours).join("").to_string_lossy()),
                    &escaped(theirs),
                )
            },
        );
        self.link.send(renamed);
    }
}

struct Agent<'a> {
    run: Run<'a>,
    stages: Vec<Stage>,
    /// A campaign's, by their stages, each with its files.
    pools: HashMap<usize, (Pool, Vec<PathBuf>)>,
    files: Files,
}

impl Agent<'_> {
    fn serve(&mut self, post: &Post, orders: &Receiver<String>) -> Result<(), Error> {
        let ledger = self.run.ledger;
        post.send(
            ledger,
            Reply {
                opening: Some(self.opening().into()),
                changes: self.files.changes(),
                ..Reply::default()
            },
            &[],
        );
        loop {
            let Order { task, parcels, memory, context } = next(orders)?;
            post.unpack(&parcels)?;
            let (run, mut compared) = (&mut self.run, Compared::default());
            memory.into_iter().for_each(|memory| run.triage.recall(memory, &run.gate.registry));
            context.time_left.into_iter().for_each(|time| run.end_by(after(time)));
            (run.is_hopeless, run.compared_elsewhere) = (context.is_hopeless, context.compared);
            let is_turn = !matches!(task, Task::Compare(_));
            let ended = match task {
                Task::Compare(slice) => self.compare(slice, &mut compared),
                Task::Finish => return Ok(()),
                Task::SortOut => run.sort_out(),
                Task::RunKnown => run.run_known_cases(),
                Task::Retest { saved, time } => {
                    ledger.book().earlier.saved = saved;
                    run.retest(&run.watch.until(after(time)))
                }
            };
            let (triage, changes) = (&mut self.run.triage, self.files.changes());
            let (counts, memory) = (triage.take_counts(), is_turn.then(|| triage.memory()));
            let error = ended.err().map(Into::into);
            post.send(
                ledger,
                Reply { changes, error, counts, memory, compared, ..Reply::default() },
                &parcels,
            );
        }
    }

    fn opening(&self) -> Opening {
        let sides = self
            .run
            .workers
            .iter()
            .flat_map(|it| &it.pair)
            .flat_map(|it| [&it.engine, &it.reference]);
        let greetings = sides.map(|side| (&side.greeting.name, &side.greeting.said)).collect_vec();
        let outline = |Stage { name, kind, count, .. }: &Stage| Outline {
            name: name.clone(),
            kind: kind.name.to_owned(),
            count: *count,
            batch: self.run.greeting.batch.unwrap_or(1) as u64,
            is_of_games: kind.simulated.is_some(),
        };
        Opening {
            identity: self.files.identity().with("the greeting", &json::to_line(&greetings)),
            is_vague: self.files.is_vague,
            record: self.run.ledger.book().run.clone(),
            stages: self.stages.iter().map(outline).collect(),
        }
    }

    /// Compares the slice's first cases, until its time is up or a failure has to wait for a turn.
    fn compare(&mut self, slice: Slice, compared: &mut Compared) -> Result<(), Error> {
        let (run, stage) = (&mut self.run, &self.stages[slice.stage]);
        let out = &run.gate.out;
        if let Some(names) = slice.pool {
            let (pool, files) =
                self.pools.entry(slice.stage).or_insert_with(|| (Pool::new(stage), Vec::new()));
            let before =
                std::mem::replace(files, names.iter().map(|name| out.join(name)).collect());
            before.iter().filter(|it| !files.contains(it)).try_for_each(|it| remove(it))?;
            let needless = pool.take_up(run, files)?;
            compared.needless =
                names.into_iter().filter(|name| needless.contains(&out.join(name))).collect();
        }
        let pool = self.pools.get(&slice.stage).map(|(pool, _)| pool);
        let source = pool.map_or_else(|| stage.source.clone(), Pool::source);
        run.census.entry(stage.kind.name).or_default().variety = slice.variety;
        // The driver may have given up the slice that was held.
        (run.workers[0].seen, run.workers[0].has_news) = Default::default();
        run.workers[0].log.trim();

        let (start, mut backlog) = (Instant::now(), Backlog::new(slice.numbers.clone()));
        let (close_at, call_off_at) = (Some(after(slice.close_in)), slice.call_off_in.map(after));
        let bounds = Bounds { close_at, call_off_at, may_lose: Some(slice.close_in) };
        while backlog.len() > 0 && !compared.is_held && !is_past(close_at) && !is_past(call_off_at)
        {
            run.watch.go_on()?;
            compared.toll += run.compare(&source, &mut backlog, bounds)?;
            let worker = &mut run.workers[0];
            compared.sampled.extend(worker.sampled.drain(..).map(|it| (it.case, it.is_idle)));
            compared.failed.extend(worker.seen.iter().map(|it| it.failed.index));
            compared.is_held = !worker
                .seen
                .iter()
                .all(|it| run.triage.only_counts(&it.failed, run.gate.shrink_budget));
            if !compared.is_held {
                run.sort_out()?;
            }
        }
        (compared.done, compared.time) =
            (slice.numbers.end - slice.numbers.start - backlog.len(), start.elapsed());
        (compared.news, compared.pairs) =
            pool.map(|it| (it.take_news(), it.pairs())).unwrap_or_default();
        Ok(())
    }
}
