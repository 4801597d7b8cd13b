function kernelfun
end
