//! Every fault: its name, its sort, the kind of its witness, and the mistake.

use serde::Serialize;

#[derive(Serialize)]
pub struct Entry {
    pub name: &'static str,
    sort: &'static str,
    kind: &'static str,
    mistake: &'static str,
}

macro_rules! faults {
    ($($fault:ident $name:literal $sort:literal $kind:literal $mistake:literal;)*) => {
        #[derive(Clone, Copy)]
        pub enum Fault { $($fault),* }

        /// In the order of `Fault`.
        pub const ENTRIES: &[Entry] = &[$(Entry { name: $name, sort: $sort, kind: $kind, mistake: $mistake }),*];
    };
}

faults! {
    SleeperNeverWakes "sleeper-never-wakes" "time" "battle"
        "A unit that has stood still for 200 ticks sleeps, and a body that comes to touch it does not wake it.";
    BuffEndIn12Bits "buff-end-in-12-bits" "time" "battle"
        "A buff's last tick is packed into 12 bits, so a buff that ends after tick 4095 is over at once.";
    StompTotalWraps "stomp-total-wraps" "time" "battle"
        "The stomp clock is a 16-bit running total, reduced only when read, so it jumps after about 1,300 ticks of walking.";
    CreationOrderInAByte "creation-order-in-a-byte" "time" "battle"
        "The creation number that orders neighbours is a byte, and wraps after 256 spawns.";
    ReplanGuardNeverReset "replan-guard-never-reset" "time" "battle"
        "A guard against thrashing is never reset, so after 128 changes of goal a unit keeps whatever path it has.";
    SearchStampWraps "search-stamp-wraps" "time" "march"
        "The search's 16-bit stamp wraps without clearing, so cells last seen 65,535 searches ago count as seen.";
    PlanAgeInAByte "plan-age-in-a-byte" "time" "skirmish"
        "A plan's age is a byte, so a plan that is 256 to 261 ticks old is too young to replace.";
    StaggerClockWraps "stagger-clock-wraps" "time" "skirmish"
        "Turns and probes are timed by a 10-bit tick counter, and 1024 is no multiple of 6.";

    LostTargetIdZero "lost-target-id-zero" "zero" "battle"
        "Id 0 stands for no last target, so a unit does not pause when its target 0 is removed.";
    PathEndsAtCellZero "path-ends-at-cell-zero" "zero" "battle"
        "The scan of an old path for newly boxed nodes takes cell (0, 0) for the end of the list.";
    KnockSourceAtZero "knock-source-at-zero" "zero" "battle"
        "A knockback's source with a coordinate of 0 is taken for no source.";
    BoxAtCellZero "box-at-cell-zero" "zero" "route"
        "A box whose first cell is (0, 0) is taken for no box.";
    WaypointAtZero "waypoint-at-zero" "zero" "contact"
        "A waypoint with x = 0 is taken for no waypoint.";
    ParentCellZero "parent-cell-zero" "zero" "march"
        "Cell (0, 0) as a parent is taken for none, so it loses ties that it should win.";
    PlanAtTickZero "plan-at-tick-zero" "zero" "skirmish"
        "The test for drift takes a plan made in tick 0 for no plan.";

    SizeClassGap "size-class-gap" "thresholds" "contact"
        "Once there are enough bodies for the grid, a radius of exactly 2048 falls between two size classes.";
    MeanByShift "mean-by-shift" "thresholds" "contact"
        "The mean of 8, 16, 32 or more shares, in powers of two, is taken by a shift, which rounds down.";
    SpillDropsOne "spill-drops-one" "thresholds" "contact"
        "The neighbour that overflows the inline buffer of 32 is lost.";
    MaskedColumns "masked-columns" "thresholds" "route"
        "On a board of 16 or more rows whose width is a power of two from 64, columns are masked in place of a bounds check.";
    GoalWindowOf16 "goal-window-of-16" "thresholds" "route"
        "The fast scan for a distant mover covers 15 cells each way, and is also taken when 16 are needed.";
    HeapGrowthSkipsRise "heap-growth-skips-rise" "thresholds" "route"
        "The entry that makes the open list grow past 256 is appended without rising.";
    LastFullStrip "last-full-strip" "thresholds" "march"
        "A map of 16 or more rows is baked in strips of 64 columns, and a last strip that is full gets no roads.";
    MaskOf32 "mask-of-32" "thresholds" "skirmish"
        "On an arena of 16 or more columns, the mask of all units is empty when there are exactly 32.";

    SlotKeepsCharge "slot-keeps-charge" "reuse" "battle"
        "A new unit is charged if the last unit in its slot was.";
    SlotKeepsStompClock "slot-keeps-stomp-clock" "reuse" "battle"
        "A new unit starts with the stomp clock of the last unit in its slot.";
    SlotKeepsBuffs "slot-keeps-buffs" "reuse" "battle"
        "A new unit has the unexpired buffs of the last unit in its slot.";
    SlotKeepsKnockback "slot-keeps-knockback" "reuse" "battle"
        "A new unit goes on with the knockback in which the last unit in its slot was removed.";
    HandleWithoutGeneration "handle-without-generation" "reuse" "battle"
        "A removed target is not missed if its slot is filled again in the same tick.";
    SlotKeepsStalls "slot-keeps-stalls" "reuse" "skirmish"
        "A new unit starts with the stalls of the last unit in its slot.";
    SlotKeepsCorners "slot-keeps-corners" "reuse" "skirmish"
        "A new unit follows the corners left by the last unit in its slot.";

    MemoLacksWallRule "memo-lacks-wall-rule" "caches" "route"
        "The route memo, kept across cases, does not tell priced water from a wall.";
    MemoLacksWaterPrice "memo-lacks-water-price" "caches" "battle"
        "The route memo does not tell a walker from a jumper or a hoverer.";
    MemoBoxesCancel "memo-boxes-cancel" "caches" "battle"
        "The boxes' hash in the route memo is an exclusive or, so two equal boxes cancel.";
    GoalMemoLacksBoxes "goal-memo-lacks-boxes" "caches" "battle"
        "A unit that has not moved keeps its goal cell although the boxes have changed.";
    BuffMemoByCount "buff-memo-by-count" "caches" "battle"
        "Buffs are folded again only when their number changes, which misses one that starts as another ends.";
    SurfaceMemoLacksCosts "surface-memo-lacks-costs" "caches" "march"
        "The baked surface, kept across cases, is keyed without the terrain costs.";
    BlockedMemoByCount "blocked-memo-by-count" "caches" "skirmish"
        "Within a fight the blocked cells are baked again only when the number of barriers changes.";

    LoadForgetsBoxes "load-forgets-boxes" "reload" "reloaded-battle"
        "The tick after a load has no previous boxes.";
    LoadForgetsStompClock "load-forgets-stomp-clock" "reload" "reloaded-battle"
        "The stomp clock is not saved.";
    SaveInSlotOrder "save-in-slot-order" "reload" "reloaded-battle"
        "Bodies are saved in slot order, which becomes their creation order.";
    LoadForgetsLastTarget "load-forgets-last-target" "reload" "reloaded-battle"
        "The last target is not saved, so one removed in the tick after a load causes no pause.";
    LoadGuessesHop "load-guesses-hop" "reload" "reloaded-battle"
        "A hop goes on after a load only if the jumper is over water.";
    LoadRebuildsPace "load-rebuilds-pace" "reload" "reloaded-battle"
        "A knockback's pace is worked out again from the distance that is left.";
    SaveKeepsStrongestBuffs "save-keeps-strongest-buffs" "reload" "reloaded-battle"
        "Only the buffs that now decide the speed are saved, so a weaker and longer one is lost.";

    RangeTestIn32Bits "range-test-in-32-bits" "narrow" "battle"
        "The squared distance to the target is a signed 32-bit number, so a target over 46,340 away can be in range.";
    DensityInAByte "density-in-a-byte" "narrow" "skirmish-route"
        "Density is kept in fives in a byte, and stops at 1275.";

    StepRootInF32 "step-root-in-f32" "floats" "contact"
        "The step takes its distance from a 32-bit float's square root, which can round up for a far aim.";
    ClockInF32 "clock-in-f32" "floats" "march"
        "The leader's progress is worked out from times in 32-bit floats, which are inexact after 16.7 s.";

    ChangeByNetCount "change-by-net-count" "coalescing" "battle"
        "A side's buildings count as changed only if their number has, so one that replaces another goes unseen.";

    PathBufferOf128 "path-buffer-of-128" "capacity" "battle"
        "A unit's path has room for 128 nodes, and a longer one panics.";
    TwelveFriends "twelve-friends" "capacity" "skirmish-route"
        "Only the first 12 friends near the goal get footprints.";

    BoundedMotion "bounded-motion" "assumptions" "battle"
        "The broad phase rejects by start-of-tick positions, assuming that nothing moves over 250 in a tick.";
    RoadIsCheapest "road-is-cheapest" "assumptions" "march"
        "The heuristic assumes that no cell costs less than a road.";
    TimesAreSorted "times-are-sorted" "assumptions" "march"
        "More than 16 times are answered with a cursor that only moves forward.";
    InfinityTooSmall "infinity-too-small" "assumptions" "march"
        "A cost of 10^10 stands for infinity, so a dearer route is no route.";

    DoubleFree "double-free" "cleanup" "battle"
        "Removing an id a second time frees its slot again, so two later bodies share it.";
    TombstonesFillTable "tombstones-fill-table" "cleanup" "battle"
        "The id table does not count its tombstones, and once they fill it the search for an absent id never ends.";
    OverlayLeftDirty "overlay-left-dirty" "cleanup" "skirmish-route"
        "Cells blocked by friends are not cleared after an attempt that fails, and block later requests.";

    PauseSkipsHop "pause-skips-hop" "same-tick" "battle"
        "The short walk for the tick in which a target is removed lacks the check for a hop.";
    LandingUsesOldTarget "landing-uses-old-target" "same-tick" "battle"
        "A jumper given new targets in the tick in which it lands plans for the target that it had before.";
    PaceZeroIsNoKnock "pace-zero-is-no-knock" "same-tick" "battle"
        "A pace of 0 is taken for no knockback, so a second one is accepted in the last tick of the first.";
    SurfacedIsMissed "surfaced-is-missed" "same-tick" "battle"
        "A unit becomes its pursuers' target as it surfaces, so its removal in the next tick makes them pause.";
    DeployEndMissesHold "deploy-end-misses-hold" "same-tick" "battle"
        "The first mode after deploying is chosen with the last tick's buffs, so a hold that starts in that tick is late.";
    RenewalIsAppended "renewal-is-appended" "same-tick" "battle"
        "A buff given in the last tick of an equal one is added to its end, and so lasts a tick too long.";
    ChangeHidesNewGoal "change-hides-new-goal" "same-tick" "battle"
        "In a tick in which its side's buildings change, a unit may keep its old path although its goal cell has changed too.";
    KnockEndMissesSpawn "knock-end-misses-spawn" "same-tick" "battle"
        "The end of a knockback lists the next tick's candidate targets, which misses one that appears in that tick.";
    AttackEndUndoesCharge "attack-end-undoes-charge" "same-tick" "battle"
        "A unit that goes from attacking to walking gets the last tick's flags back, which undoes a charge event of this tick.";
    HopDropsNewBuff "hop-drops-new-buff" "same-tick" "battle"
        "Buffs are put aside for a hop without the one just given in the tick of take-off, which is gone on landing.";
    KnockAfterDeployDropsOffset "knock-after-deploy-drops-offset" "same-tick" "battle"
        "A knockback in the tick after deploying ends starts from a fresh steering state, without the offset that should last through it.";
    LandingInCellZero "landing-in-cell-zero" "same-tick" "battle"
        "A landing is noted by its cell, with 0 for still in the air, so a knockback in the tick after one in cell (0, 0) is ignored.";
    LastCellLingers "last-cell-lingers" "same-tick" "battle"
        "The board's last cell doubles as the mark of a spent path, so a unit that loses its target in the tick after reaching that node steps toward it again.";
    PlanHidesNextBarrier "plan-hides-next-barrier" "same-tick" "skirmish"
        "A barrier's change is dated to the end of the tick before, so a plan made in that tick does not go stale.";
    ParkingOutlivesOrder "parking-outlives-order" "same-tick" "skirmish"
        "Parking takes effect after the next tick's orders, so an order in that tick leaves the unit parked.";
    ArrivalBeatsOrder "arrival-beats-order" "same-tick" "skirmish"
        "Arrival is noted at the end of the step that brings it, so a unit sent elsewhere in the next tick still arrives.";
    PlanNotesOldGoal "plan-notes-old-goal" "same-tick" "skirmish"
        "A plan made on a unit's turn notes the goal from before that tick's orders, and drift is measured from there.";
    PlanMissesNewFriend "plan-misses-new-friend" "same-tick" "skirmish"
        "A unit's friends are listed at the end of its last tick, so one that appears in the tick of a replan gets no footprint.";
    BarrierPutsOffParking "barrier-puts-off-parking" "same-tick" "skirmish"
        "A barrier that comes or goes empties the list of units about to park, so one due in that tick parks late.";

    IdleSideBakesLate "idle-side-bakes-late" "lopsided" "battle"
        "A new building of a side with no units is not boxed until the next change, although the other side's units plan round it.";
    EmptySideKeepsBox "empty-side-keeps-box" "lopsided" "battle"
        "A side with nothing on the board is not asked for changes, so the box of its last building outlasts it.";
    LoneSideKeepsPrevious "lone-side-keeps-previous" "lopsided" "battle"
        "The short way to bake boxes while one side has nothing on the board leaves the previous boxes as they were.";
    FlagsByActiveSide "flags-by-active-side" "lopsided" "battle"
        "The flags for changed buildings are read by rank among the sides with units, so side 1 reads side 0's when that has none.";
    EmptySideStopsNews "empty-side-stops-news" "lopsided" "skirmish"
        "The loop that tells each side of a barrier's change stops at an empty side, so side 1 is not told while side 0 has no units.";
}
