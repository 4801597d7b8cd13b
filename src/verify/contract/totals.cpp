// A sum's range is cut into one piece for each group or work-item. If each is proved to add just its piece to an
// element, and the pieces cover the range, the element gains the whole sum. Only the cuts are guessed.
#include "verify/contract/totals.hpp"

#include "verify/contract/atomics.hpp"

namespace sheath::verify::contract {
namespace {

constexpr std::size_t most_attempts = 8;

/// Those who may add to an element, numbered from 0. The work-item of a proof stands for any of them.
struct contributors {
  term number, count;
  term adds;      ///< whether this one does, by any of its work-items
  term id;        ///< the symbol that tells one from the next
  wide every = 1; ///< only one in so many has a piece, which is then as many times as long
};

/// An application of a pure function, seen as a sum over a range. Any function that counts a parameter down is the sum
/// of its differences, from 0 to that parameter.
struct series {
  series(const logic &with, term of) : call(of), callee(*with.meaning_of(of).callee) {
    std::tie(from, to) = callee.sums ? callee.sums->ends_of(call->operands)
                                     : std::pair(with.terms.constant(0), call->operands[callee.counts->parameter]);
  }

  /// The terms from `start` up to `end`, which is no less.
  term part(term start, term end) const {
    term_list arguments = call->operands;
    const auto with = [&](unsigned index, term value) {
      arguments[index] = value;
      return call->store->apply(callee.function, arguments);
    };
    if (!callee.sums)
      return with(callee.counts->parameter, end) - with(callee.counts->parameter, start);
    arguments[callee.sums->first] = start;
    return with(callee.sums->second, callee.sums->is_count ? end - start : end);
  }

  term call;
  const definition &callee;
  term from, to;
};

/// The divisor in a test such as `threadIdx.x % 32 == 0`, or 1.
wide period_in(term guard, term id) {
  for (const term test : conjuncts_of(guard))
    if (const term part = test->operands.size() == 1 ? test->operands[0] : test;
        part->kind == op::modulo && part->operands[1]->is_constant() && !part->is_opaque && mentions(part, id))
      return part->operands[1]->value;
  return 1;
}

class total {
public:
  /// From here on the goal's work-item has other ids, so that its own can be a contributor's.
  total(writers &memory, statement goal, const store &added, term premise, term address, term sum)
      : memory_(memory), with_(memory.with), lemma_(std::move(goal)), added_(added) {
    item reader = with_.own();
    for (const auto [index, id] : llvm::enumerate(reader))
      if (memory.may_differ(*added.target, index))
        id = with_.variable(to_string(id), id->range);
    substitution theirs = with_.as_item(reader);
    premise_ = with_.is_valid(reader) && theirs(lemma_.guard && premise);
    offset_ = theirs(address - added.target->base);
    sum_ = theirs(sum);
    lemma_.guard = with_.terms.truth(true);
  }

  bool is_proved() {
    const series whole(with_, sum_);
    const term from = whole.from, to = whole.to;
    const contributors each = find_contributors();
    const term stride = stride_of(each.id);
    const term start = from + each.number * stride, has_piece = start < to && equal(modulo(each.number, each.every), 0);
    const interval word = word_range(8 * added_.bytes);
    const term piece = wrapped(whole.part(start, minimum(start + stride * each.every, to)), word);
    const term amount = wrapped(added_.operand, word);
    const interval indices = whole.callee.parameters[whole.callee.counts->parameter]->range;
    return holds(with_.terms.truth(true), stride >= 0 && to <= from + each.count * stride && to - 1 <= indices.high) &&
           holds(hits() && has_piece, equal(amount, piece)) && holds(hits() && !has_piece, equal(amount, 0)) &&
           holds(!each.adds && has_piece, equal(piece, 0));
  }

private:
  bool holds(term condition, term claim) {
    const term premise = premise_ && condition;
    lemma_.formula = claim;
    return premise->is_false() || claim->is_true() || !prove(memory_, lemma_, {}, conjuncts_of(premise));
  }

  term hits() const { return added_.guard && equal(added_.offset, offset_); }

  /// Groups, if the element tells which work-item of each adds to it.
  contributors find_contributors() {
    const world &launch = with_.launch;
    const identity &self = launch.first;
    const term items = launch.items[0] * launch.items[1] * launch.items[2];
    contributors all{launch.linear_id(self), items, hits(), self.local[0], period_in(added_.guard, self.local[0])};
    if (added_.target->space == memory::local)
      return all;
    const term group = with_.group_number(), groups = launch.groups[0] * launch.groups[1] * launch.groups[2];
    const term_list ids = llvm::filter_to_vector<4>(self.local, [](term each) { return each->kind == op::symbol; });
    term_list premises = conjuncts_of(added_.guard && conjoin(with_.terms, launch.facts));
    llvm::erase_if(premises, [&](term each) { return with_.is_data(each); });
    const inverse back = memory_.invert(added_.offset, added_.guard, conjoin(with_.terms, premises), ids);
    if (back.is_exact && !added_.offset->is_opaque) {
      const item only = item_of(back.at(offset_, with_.own()));
      return {group, groups, with_.is_valid(only) && with_.as_item(only)(hits()), self.group[0]};
    }
    all.number = all.number + group * items;
    all.count = items * groups;
    return all;
  }

  /// How many elements further on the next contributor reads what is summed.
  term stride_of(term id) const {
    for (const auto [index, each] : llvm::enumerate(memory_.past.run.accesses)) {
      if (!mentions(sum_, each.target->base) || memory_.past.accesses_of_clauses.contains(index) || id->is_constant())
        continue;
      const term step = factor_out(congruent(each.offset, power_of_two(32)), id).factor;
      if (step->is_of_launch() && step->range != interval{0, 0})
        return quotient(step, each.target->element_size);
    }
    return id == with_.launch.first.local[0] ? with_.terms.constant(1) : with_.launch.items[0];
  }

  writers &memory_;
  logic &with_;
  statement lemma_;
  const store &added_;
  term premise_, offset_, sum_;
};

} // namespace

term_list totals_of_atomics(writers &memory, const statement &goal, llvm::ArrayRef<term> premises, term conclusion) {
  logic &with = memory.with;
  term_list found;
  std::size_t attempts = 0;
  for (const store &added : goal.loops.empty() ? llvm::ArrayRef(memory.past.stores) : llvm::ArrayRef<store>()) {
    if (added.change != llvm::AtomicRMWInst::Add || added.target->space == memory::own || !added.loops.empty() ||
        !commutes_with_others(memory.past, added))
      continue;
    const unsigned bits = 8 * added.bytes;
    const subterms parts(conclusion);
    const auto is_element = [&](term each) {
      return with.meaning_of(each).is == sense::load && with.meaning_of(each).bits == bits &&
             with.launch.region_in(each->operands[1]) == added.target &&
             with.meaning_of(each->operands[0]).position > added.position;
    };
    const auto is_sum = [&](term each) {
      const definition *callee = with.meaning_of(each).callee;
      return callee != nullptr && callee->counts && (callee->sums || callee->counts->step < 0) && callee->bits >= bits;
    };
    for (const term element : llvm::make_filter_range(parts, is_element)) {
      for (const term sum : llvm::make_filter_range(parts, is_sum)) {
        const term address = element->operands[1];
        if (++attempts > most_attempts ||
            !total(memory, goal, added, conjoin(with.terms, premises), address, sum).is_proved())
          continue;
        const auto word_at = [&](std::size_t position) {
          return with.load(with.state_at(position, with.own()), address, bits);
        };
        const series whole(with, sum);
        const term gain = choice(whole.from < whole.to, whole.part(whole.from, whole.to), with.terms.constant(0));
        found.push_back(equal(word_at(added.position + 1), wrapped(word_at(added.position) + gain, word_range(bits))));
      }
    }
  }
  return found;
}

} // namespace sheath::verify::contract
