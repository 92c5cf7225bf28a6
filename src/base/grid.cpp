#include "base/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/csv.h"
#include "base/text.h"

namespace miva {
namespace {

std::string escape_latex(std::string_view text) {
  static const std::map<char, std::string> commands = {{'\\', "\\textbackslash{}"},
                                                       {'~', "\\textasciitilde{}"},
                                                       {'^', "\\textasciicircum{}"},
                                                       {'<', "\\textless{}"},
                                                       {'>', "\\textgreater{}"},
                                                       {'|', "\\textbar{}"},
                                                       {'[', "{[}"},
                                                       {'*', "{*}"},
                                                       {'\n', " "}};
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("&%$#_{}").find(c) != std::string_view::npos) escaped += '\\';
    escaped += commands.contains(c) ? commands.at(c) : std::string(1, c);
  }
  // pdfLaTeX has accented letters, but not these, which systems' names often hold.
  constexpr std::string_view kSigns =
      "± pm,× times,≤ leq,≥ geq,≈ approx,≠ neq,∞ infty,→ to,← gets,α alpha,β beta,γ gamma,δ delta,ε epsilon,ζ zeta,η "
      "eta,θ theta,ι iota,κ kappa,"
      "λ lambda,μ mu,ν nu,ξ xi,π pi,ρ rho,σ sigma,τ tau,υ upsilon,φ phi,χ chi,ψ psi,ω omega,Γ Gamma,Δ Delta,Θ Theta,Λ "
      "Lambda,Π Pi,Σ Sigma,Φ Phi,Ψ Psi,Ω Omega";
  for (const std::string_view entry : split(kSigns, ",")) {
    const auto parts = split(entry, " ");
    escaped = replace_all(escaped, parts[0], fmt::format("$\\{}$", parts[1]));
  }
  return escaped;
}

}  // namespace

std::string markdown_table(const Grid& grid, size_t label_columns) {
  Grid cells = grid;
  std::vector<size_t> widths(grid.at(0).size(), 3);
  for (auto& row : cells) {
    row.resize(widths.size());
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = replace_all(replace_all(printable(row[i]), "\n", " "), "|", "\\|");
      const auto characters = std::ranges::count_if(row[i], [](char c) { return (c & 0xC0) != 0x80; });
      widths[i] = std::max(widths[i], static_cast<size_t>(characters));
    }
  }
  std::vector<std::string> rule;
  rule.reserve(widths.size());
  for (const size_t width : widths)
    rule.push_back(std::string(width - 1, '-') + (rule.size() < label_columns ? '-' : ':'));
  cells.insert(cells.begin() + 1, rule);

  std::string text;
  for (const auto& row : cells) {
    for (size_t i = 0; i < row.size(); ++i) {
      text +=
          i < label_columns ? fmt::format("| {:<{}} ", row[i], widths[i]) : fmt::format("| {:>{}} ", row[i], widths[i]);
    }
    text += "|\n";
  }
  return text;
}

std::string html_table(const Grid& grid, size_t label_columns, const Cells& bold) {
  std::string html = "<table>\n";
  for (const auto& row : grid) {
    html += "<tr>";
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string text = escape_markup(row[i]);
      html += fmt::format("<{0}{1}>{2}</{0}>", &row == grid.data() ? "th" : "td",
                          i < label_columns ? R"( class="label")" : "",
                          bold.contains({&row - grid.data(), i}) ? "<b>" + text + "</b>" : text);
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string latex_table(const Grid& grid, const LatexStyle& style) {
  constexpr const char* kTable = R"(\begin{{table}}
\centering
\caption{{{}}}
\label{{tab:{}}}
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
\begin{{tabular}}{{{}{}}}
\toprule
{}\bottomrule
\end{{tabular}}}}
\end{{table}}
)";
  std::string rows;
  for (size_t row = 0; row < grid.size(); ++row) {
    for (size_t column = 0; column < grid[row].size(); ++column) {
      const std::string text = escape_latex(grid[row][column]);
      rows += (column == 0 ? "" : " & ") + (style.bold.contains({row, column}) ? "\\textbf{" + text + "}" : text);
    }
    rows += row == 0 ? " \\\\\n\\midrule\n" : " \\\\\n";
  }
  std::string label = style.label;
  std::ranges::replace_if(label, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '-');
  return fmt::format(kTable, escape_latex(style.caption), label, std::string(style.label_columns, 'l'),
                     std::string(grid.front().size() - style.label_columns, 'r'), rows);
}

std::string csv_table(const Grid& grid) {
  std::string csv;
  for (std::vector<std::string> row : grid) {
    for (std::string& cell : row) {
      if (cell == "-") cell.clear();
    }
    csv += csv_row(row);
  }
  return csv;
}

}  // namespace miva
