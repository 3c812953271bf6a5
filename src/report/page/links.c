#include "report/page/links.h"

#include "report/markup.h"
#include "report/shell.h"

void section_put_location(const struct page *page, const char *location)
{
    uint32_t file, line;
    if (report_model_locate(page->report, location, &file, &line))
        markup_printf(page->out, "<a href='#file-%u-%u'>%s</a>", file, line, location);
    else
        markup_printf(page->out, "%s", location);
}

char *section_address(const struct page *page, const struct kept_input *finding)
{
    for (size_t i = 0; i < page->report->partners.count; i++)
        if (finding->request == &page->report->partners.items[i]->request)
            return memory_format("%s-of-%zu", basename(finding->name), i + 2);
    return memory_format("%s", basename(finding->name));
}

void section_put_finding_link(const struct page *page, const struct kept_input *finding)
{
    char *address = section_address(page, finding);
    markup_printf(page->out, "<a href='#%s'>%s</a>", address, address);
    free(address);
}

void section_put_command(const struct page *page, const char *lead, const char *folder,
                         const char *const *words)
{
    char *command = shell_join(words);
    markup_printf(page->out, "<h4>%s in %s</h4><pre class='wrap command'>%s</pre>", lead, folder,
                  command);
    free(command);
}
