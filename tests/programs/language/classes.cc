/* pathsmith: --stdin 16 */
// Input passes through a string, a vector, a virtual call and an exception.
#include <cstdlib>
#include <memory>
#include <string>
#include <unistd.h>
#include <vector>

struct Command {
    virtual ~Command() = default;
    virtual int apply(const std::vector<int> &values) const = 0;
};

struct Overflow {
    int by;
};

struct Sum : Command {
    int apply(const std::vector<int> &values) const override
    {
        char unwound[8] = {};
        if (values[0] + values[1] > 200)
            throw Overflow{values[0] * 3 + values[1] + unwound[values.size()]};
        return 0;
    }
};

int main()
{
    char bytes[8];
    if (read(0, bytes, sizeof bytes) != sizeof bytes)
        return 0;
    std::string name(bytes, 3);
    name += std::string("-of-a-length-that-needs-the-heap") + bytes[3];
    if (name.substr(0, 3) != "sum" || name.back() != '!')
        return 0;
    std::vector<int> values;
    for (int i = 4; i < 8; i++)
        values.push_back(static_cast<unsigned char>(bytes[i]));
    std::unique_ptr<Command> command(new Sum);
    try {
        return command->apply(values);
    } catch (const Overflow &overflow) {
        if (overflow.by == 777)
            abort();
    }
}
