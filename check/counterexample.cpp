#include <sstream>
#include <utility>

#include <cardswap/check/counterexample.hpp>
#include <cardswap/check/scheduler.hpp>
#include <cardswap/check/words.hpp>

namespace cardswap::check {
namespace {

constexpr std::size_t line_width = 118;

struct Row {
  int event;
  int column;  // `sequential` for a note between phases, which spans them all.
  std::string action, remark, place;
};

// The events worth showing, numbered from 1 and put into words.
class Story {
 public:
  Story(const Trace& trace, Detail detail) : events_(trace.events), numbers_(events_.size()) {
    const std::vector<bool> shown = select(detail);
    int count = 0;
    for (std::size_t index = 0; index < events_.size(); ++index) {
      const Event& event = events_[index];
      if (!shown[index]) {
        hidden += event.thread != sequential && event.op != Op::choice ? 1 : 0;
        continue;
      }
      if (event.thread == sequential) {
        rows.push_back({static_cast<int>(index), sequential, event.name, "", ""});
        continue;
      }
      numbers_[index] = ++count;
      rows.push_back({static_cast<int>(index), column_of(trace.threads[event.thread]), action(event), remark(event),
                      event.op == Op::note || event.op == Op::choice ? "" : place_text(event.where)});
    }
  }

  // 0 for an event that is not shown.
  [[nodiscard]] int number(int event) const { return event == no_event ? 0 : numbers_[event]; }

  std::vector<std::string> columns;
  std::vector<Row> rows;
  unsigned hidden = 0;

 private:
  static bool overridden(const Event& event) { return event.order != event.site->order; }

  // A sweep over part of a named table matters only if some thread uses a cell in that part.
  [[nodiscard]] bool concerns_names(const Event& event) const {
    if (event.name.empty()) return false;
    const Footprint range = Footprint::of(event.address, event.bytes, false);
    return event.bytes <= sizeof event.read || std::any_of(events_.begin(), events_.end(), [&](const Event& other) {
             return other.bytes <= sizeof other.read &&
                    range.overlaps(Footprint::of(other.address, other.bytes, false));
           });
  }

  [[nodiscard]] std::vector<bool> select(Detail detail) const {
    const bool any_named = std::any_of(events_.begin(), events_.end(),
                                       [](const Event& event) { return event.op != Op::note && !event.name.empty(); });
    std::vector<bool> shown(events_.size());
    for (std::size_t index = 0; index < events_.size(); ++index) {
      const Event& event = events_[index];
      if (event.thread == sequential) {
        shown[index] = event.op == Op::note;
        continue;
      }
      const bool wrong = event.missed != no_event || event.races_with != no_event;
      shown[index] = detail == Detail::every_step || !any_named || concerns_names(event) || event.op == Op::fence ||
                     overridden(event) || wrong;
      if (!wrong) continue;
      for (const int other : {event.source, event.missed, event.races_with})
        if (other != no_event) shown[other] = true;
    }
    return shown;
  }

  // Threads of one name in several phases share a column.
  int column_of(const std::string& thread) {
    const auto found = std::find(columns.begin(), columns.end(), thread);
    if (found != columns.end()) return static_cast<int>(found - columns.begin());
    columns.push_back(thread);
    return static_cast<int>(columns.size() - 1);
  }

  // Unnamed memory is called after the file that touches it first.
  std::string subject(const Event& event) {
    if (!event.name.empty()) return event.name;
    const std::string place = place_text(event.where);
    const std::string label = place.substr(0, place.find('.')) + '#' + std::to_string(unnamed_.size() + 1);
    return unnamed_.try_emplace(event.address, label).first->second;
  }

  std::string action(const Event& event) {
    std::string text = deed(event);
    if (overridden(event)) {
      text += event.op == Op::fence && event.order == Order::relaxed
                  ? std::string(" (") + event.site->name + " dropped)"
                  : std::string(" (") + event.site->name + " made " + to_string(event.order) + ')';
    } else if (event.order != Order::relaxed) {
      text += " (" + to_string(event.order) + ')';
    }
    return text;
  }

  std::string deed(const Event& event) {
    switch (event.op) {
      case Op::load:
        return "reads " + subject(event) + ": " + event.read_text;
      case Op::store:
        return "sets " + subject(event) + " = " + event.written_text;
      case Op::failed_exchange:
        return "fails to change " + subject(event) + ": " + event.read_text;
      case Op::fence:
        return event.order == Order::relaxed ? "no fence" : "fence";
      case Op::plain_read:
        return "reads " + subject(event) + " (plain)";
      case Op::plain_write:
        return "writes " + subject(event) + " (plain)";
      case Op::fill:
        return "sets " + subject(event) + " = " + event.written_text + " (plain)";
      case Op::choice:
        return "chooses " + std::to_string(event.read);
      case Op::note:
        return event.name;
      default:
        return "changes " + subject(event) + ": " + event.read_text + " -> " + event.written_text;
    }
  }

  [[nodiscard]] std::string remark(const Event& event) const {
    const auto step = [&](int other) { return "step " + std::to_string(number(other)); };
    std::string text;
    if (event.missed != no_event)
      text = "STALE: " + (event.source == no_event ? "the initial value" : "from " + step(event.source)) + "; " +
             step(event.missed) + " is not visible yet";
    if (event.races_with != no_event) text += (text.empty() ? "RACES with " : "; RACES with ") + step(event.races_with);
    return text;
  }

  const std::vector<Event>& events_;
  std::vector<int> numbers_;
  std::map<const void*, std::string> unnamed_;
};

std::string wrapped(const std::string& text, std::size_t width) {
  std::istringstream words(text);
  std::string lines, word;
  for (std::size_t used = 0; words >> word; used += word.size()) {
    if (used != 0) {
      const bool fits = used + 1 + word.size() <= width;
      lines += fits ? ' ' : '\n';
      used = fits ? used + 1 : 0;
    }
    lines += word;
  }
  return lines;
}

// Where each column begins, and then the source lines. A row fills one column only, so when they would not fit side by
// side, they move closer and a long entry runs on into the next.
std::vector<std::size_t> column_starts(const Story& story) {
  constexpr std::size_t margin = 6, gap = 3, narrowest = 16;
  std::vector<std::size_t> widths, starts;
  std::size_t place_width = 0;
  for (const std::string& column : story.columns) widths.push_back(column.size());
  for (const Row& row : story.rows) {
    if (row.column == sequential) continue;
    widths[row.column] = std::max({widths[row.column], row.action.size(), row.remark.size() + 2});
    place_width = std::max(place_width, row.place.size());
  }
  for (std::size_t widest = line_width;; --widest) {
    starts = {margin};
    std::size_t end = margin;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      end = std::max(end, starts.back() + widths[column] + gap);
      starts.push_back(starts.back() + std::max(std::min(widths[column], widest), story.columns[column].size()) + gap);
    }
    starts.back() = end;
    if (end + place_width <= line_width || widest == narrowest) return starts;
  }
}

std::string heading(const Model& model) { return model.about.empty() ? model.name : model.name + ": " + model.about; }
std::string ending(const Trace& trace) { return trace.failure.empty() ? "No failure." : "FAILS: " + trace.failure; }

std::string quoted(const std::string& text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '\n') {
      out += "\\n";
    } else if (c == '&') {
      out += "&amp;";
    } else {
      if (c == '"' || c == '\\') out += '\\';
      out += c;
    }
  }
  return out + '"';
}

}  // namespace

std::string to_text(const Model& model, const Trace& trace, Detail detail) {
  const Story story(trace, detail);
  const std::vector<std::size_t> starts = column_starts(story);
  std::string text = wrapped(heading(model), line_width) + '\n';
  const auto line = [&](const std::string& margin, const auto& cell, const std::string& place) {
    std::string out = margin;
    for (std::size_t column = 0; column <= story.columns.size(); ++column) {
      if (out.size() >= starts[column] - 2) continue;
      out.resize(starts[column] - 2, ' ');
      out += "| " + (column < story.columns.size() ? cell(static_cast<int>(column)) : place);
    }
    text += out.substr(0, out.find_last_not_of(' ') + 1) + '\n';
  };
  bool headed = false;
  for (const Row& row : story.rows) {
    if (row.column == sequential) {
      text += wrapped(row.action, line_width) + '\n';
      continue;
    }
    if (!std::exchange(headed, true))
      line(
          "", [&](int column) { return story.columns[column]; }, "source");
    const auto only = [&](const std::string& words) {
      return [&row, words](int column) { return column == row.column ? words : ""; };
    };
    line(std::to_string(story.number(row.event)), only(row.action), row.place);
    if (!row.remark.empty()) line("", only("^ " + row.remark), "");
  }
  if (story.hidden != 0) text += "(" + std::to_string(story.hidden) + " accesses to other memory are left out.)\n";
  return text + wrapped(ending(trace), line_width) + '\n';
}

std::string to_dot(const Model& model, const Trace& trace, Detail detail) {
  const Story story(trace, detail);
  std::ostringstream dot;
  dot << "digraph counterexample {\n  graph [fontname=Helvetica, labelloc=t, ranksep=0.2, nodesep=0.6, label="
      << quoted(wrapped(heading(model), 90)) << "];\n"
      << "  node [fontname=Helvetica, fontsize=11, shape=box, style=rounded];\n"
      << "  edge [fontname=Helvetica, fontsize=10];\n";

  std::vector<std::string> tails;  // The last node of each column.
  for (const std::string& column : story.columns) {
    tails.push_back("thread" + std::to_string(tails.size()));
    dot << "  " << tails.back() << " [shape=plaintext, fontsize=14, group=" << tails.back()
        << ", label=" << quoted(column) << "];\n";
  }
  dot << "  { rank=same;";
  for (const std::string& head : tails) dot << ' ' << head;
  dot << " }\n";
  std::string previous = tails.empty() ? "" : tails.front();
  const auto in_order = [&](const std::string& node) {
    if (!previous.empty()) dot << "  " << previous << " -> " << node << " [style=invis, weight=0];\n";
    previous = node;
  };
  for (const Row& row : story.rows) {
    const std::string node = "e" + std::to_string(row.event);
    in_order(node);
    if (row.column == sequential) {
      dot << "  " << node << " [shape=note, style=solid, label=" << quoted(wrapped(row.action, 45)) << "];\n";
      continue;
    }
    std::string label = std::to_string(story.number(row.event)) + ". " + row.action;
    for (const std::string& more : {row.remark, row.place})
      if (!more.empty()) label += '\n' + more;
    dot << "  " << node << " [group=thread" << row.column << (row.remark.empty() ? "" : ", color=red")
        << ", label=" << quoted(label) << "];\n"
        << "  " << std::exchange(tails[row.column], node) << " -> " << node << " [color=gray, weight=10];\n";

    const Event& event = trace.events[row.event];
    const auto arrow = [&](int from, const char* look) {
      if (story.number(from) != 0 && trace.events[from].thread != event.thread)
        dot << "  e" << from << " -> " << node << " [constraint=false, " << look << "];\n";
    };
    arrow(event.source, "color=darkgreen, fontcolor=darkgreen, label=\"read by\"");
    arrow(event.missed, "color=red, fontcolor=red, style=dashed, label=\"not seen by\"");
    arrow(event.races_with, "color=red, fontcolor=red, dir=both, label=\"race\"");
  }
  in_order("ending");
  dot << "  ending [color=red, fontcolor=red, label=" << quoted(wrapped(ending(trace), 60)) << "];\n}\n";
  return dot.str();
}

}  // namespace cardswap::check
